#include "runtime/io/coverage.hpp"

#include <algorithm>
#include <bit>

namespace tagline::io {
namespace {

constexpr std::uint64_t all_bits = ~std::uint64_t{0};

}  // namespace

void Coverage::reset(Run range) {
  range_ = range;
  words_.assign(range.length / 64 + 1, 0);
}

void Coverage::add(const Datatype& piece) {
  for (RunCursor runs(piece, 0, piece.size()); !runs.done();) {
    const Run run = runs.next();
    mark(run.displacement - range_.displacement, run.length);
  }
}

inline void Coverage::mark(std::int64_t at, std::int64_t length) {
  const auto first = static_cast<std::uint64_t>(at);
  const auto last = static_cast<std::uint64_t>(at + length - 1);
  const std::uint64_t from_first = all_bits << first % 64;
  const std::uint64_t up_to_last = all_bits >> (63 - last % 64);
  std::uint64_t* first_word = &words_[first / 64];
  std::uint64_t* last_word = &words_[last / 64];
  if (first_word == last_word) {
    *first_word |= from_first & up_to_last;
    return;
  }
  *first_word |= from_first;
  std::fill(first_word + 1, last_word, all_bits);
  *last_word |= up_to_last;
}

// The first such byte from `from` on, or the range's length.
std::int64_t Coverage::next(bool is_covered, std::int64_t from) const {
  const std::uint64_t flip = is_covered ? 0 : all_bits;
  std::uint64_t wanted = all_bits << from % 64;
  for (std::int64_t i = from / 64; i < std::ssize(words_); ++i, wanted = all_bits) {
    if (const std::uint64_t found = (words_[i] ^ flip) & wanted) {
      return i * 64 + std::countr_zero(found);
    }
  }
  return range_.length;
}

void Coverage::for_each_stretch(std::int64_t bridged, FunctionRef<void(Run)> visit) const {
  for (std::int64_t start = next(true, 0); start < range_.length;) {
    std::int64_t end = start;
    std::int64_t following = start;
    while (following < range_.length && following - end <= bridged) {
      end = next(false, following);
      following = next(true, end);
    }
    visit({range_.displacement + start, end - start});
    start = following;
  }
}

}  // namespace tagline::io

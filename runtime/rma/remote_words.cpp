#include "runtime/rma/remote_words.hpp"

#include <algorithm>
#include <array>

namespace tagline::rma {
namespace {

constexpr std::int64_t most_words_under_way = 64;

std::optional<WordOp> word_op_for(const Update& update) {
  if (update.adds_integers() || !update.has_operand()) return WordOp::add;  // A read adds zero.
  return update.op() == PredefinedOp::replace ? std::optional(WordOp::swap) : std::nullopt;
}

}  // namespace

// A word of 4 bytes lies at the start of each of its values.
class RemoteWords::Word final : public Transfer {
 public:
  void start(RemoteMemory& memory, WordOp op, std::int64_t offset, std::int64_t size) {
    is_pending = true;
    memory.update(op, offset, size, &operand, &old, *this);
  }

  std::uint64_t operand = 0;
  std::uint64_t old = 0;
  bool is_pending = false;

 private:
  void completed() noexcept override { is_pending = false; }
};

std::optional<RemoteWords> RemoteWords::of(Window& window, int rank, std::int64_t size) {
  if (window.memory().rdma() != Rdma::with_atomics || (size != 4 && size != 8)) return std::nullopt;
  Origin& origin =
      window.segment(rank).is_direct() ? window.origin_for(rank) : window.route_to(rank);
  RemoteMemory* memory = origin.await_memory();
  if (!memory) return std::nullopt;
  return RemoteWords(window, rank, *memory, size);
}

void RemoteWords::await(std::span<Word> words) const {
  const DescribedBy answer(
      [&](Needs& needs) { needs.items.push_back(window_->need_of(rank_, "to answer")); });
  window_->comm().progress().wait(answer,
                                  [&] { return std::ranges::none_of(words, &Word::is_pending); });
  for (Word& word : words) word.conclude();
}

void RemoteWords::apply(const Update& update, std::int64_t offset, std::int64_t length,
                        const std::byte* operand, std::byte* old) const {
  const std::optional<WordOp> op = word_op_for(update);
  std::array<Word, most_words_under_way> room;
  for (std::int64_t done = 0; done < length; done += most_words_under_way * size_) {
    const std::span words(room.data(), std::min(most_words_under_way, (length - done) / size_));
    for (std::int64_t i = 0; i < std::ssize(words); ++i) {
      words[i].operand = 0;
      if (op && update.has_operand())
        std::memcpy(&words[i].operand, operand + done + i * size_, size_);
      words[i].start(*memory_, op.value_or(WordOp::add), offset + done + i * size_, size_);
    }
    await(words);
    if (!op) combine(update, offset + done, operand + done, words);
    for (std::int64_t i = 0; i < std::ssize(words); ++i) {
      std::memcpy(old + done + i * size_, &words[i].old, size_);
    }
  }
}

// Each word has been read. It is swapped for its result until no other rank has come in between.
void RemoteWords::combine(const Update& update, std::int64_t offset, const std::byte* operand,
                          std::span<Word> words) const {
  const auto is_swapped = [](const Word& word) { return word.old == word.operand; };
  for (bool is_first = true; is_first || !std::ranges::all_of(words, is_swapped);
       is_first = false) {
    for (std::int64_t i = 0; i < std::ssize(words); ++i) {
      Word& word = words[i];
      if (!is_first && is_swapped(word)) continue;
      word.operand = word.old;
      update.combine(operand + i * size_, &word.old, size_);
      word.start(*memory_, WordOp::swap_if_equal, offset + i * size_, size_);
    }
    await(words);
  }
}

void RemoteWords::swap_if_equal(std::int64_t offset, const void* replacement, const void* expected,
                                void* old) const {
  Word word;
  std::memcpy(&word.operand, expected, size_);
  std::memcpy(&word.old, replacement, size_);
  word.start(*memory_, WordOp::swap_if_equal, offset, size_);
  await({&word, 1});
  std::memcpy(old, &word.old, size_);
}

}  // namespace tagline::rma

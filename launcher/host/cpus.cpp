#include "launcher/host/cpus.hpp"

#include <sched.h>

#include <algorithm>
#include <climits>

#include "runtime/base/text.hpp"
#include "runtime/base/text_file.hpp"
#include "runtime/base/words.hpp"

namespace tagline::launcher {
namespace {

constexpr int word_bits = sizeof(unsigned long) * CHAR_BIT;

}  // namespace

CpuMask::CpuMask(const std::vector<int>& cpus) {
  for (const int cpu : cpus) {
    words_.resize(std::max<std::size_t>(words_.size(), cpu / word_bits + 1));
    words_[cpu / word_bits] |= 1UL << (cpu % word_bits);
  }
}

bool CpuMask::bind_this_process() const {
  return sched_setaffinity(0, words_.size() * sizeof words_[0],
                           reinterpret_cast<const cpu_set_t*>(words_.data())) == 0;
}

std::optional<std::vector<int>> parse_numbers(std::string_view list, int limit) {
  std::vector<int> numbers;
  for (const std::string& range : split(list, ',')) {
    Words ends = split(range, '-');
    if (ends.empty() || ends.size() > 2) return std::nullopt;
    const auto first = parse_integer(trimmed(ends.front())).value_or(-1);
    const auto last = parse_integer(trimmed(ends.back())).value_or(-1);
    if (first < 0 || last < first || last >= limit || last - first >= limit - std::ssize(numbers)) {
      return std::nullopt;
    }
    for (auto number = first; number <= last; ++number) numbers.push_back(static_cast<int>(number));
  }
  return numbers.empty() ? std::nullopt : std::optional(numbers);
}

bool overlap(const CpuList& cpus, const CpuList& sorted) {
  return std::ranges::any_of(cpus,
                             [&](int cpu) { return std::ranges::binary_search(sorted, cpu); });
}

}  // namespace tagline::launcher

#include "launcher/host/cpus.hpp"

#include <sched.h>

#include <algorithm>
#include <climits>

#include "runtime/base/text.hpp"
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

std::string describe_numbers(std::vector<int> numbers) {
  std::sort(numbers.begin(), numbers.end());
  Words ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges.push_back(first == last ? text(numbers[first])
                                   : text(numbers[first], "-", numbers[last]));
  }
  return join(ranges, ',');
}

}  // namespace tagline::launcher

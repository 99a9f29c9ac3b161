// Lists of ranks or CPUs, as messages show them.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "runtime/base/text.hpp"
#include "runtime/base/words.hpp"

namespace tagline {

// "0-3,8"
inline std::string describe_numbers(std::vector<int> numbers) {
  std::sort(numbers.begin(), numbers.end());
  Words ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges.push_back(first == last ? text(numbers[first])
                                   : text(numbers[first], "-", numbers[last]));
  }
  return join(ranges, ',');
}

}  // namespace tagline

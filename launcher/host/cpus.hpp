// Sets of CPUs (hardware threads, by the kernel's numbers).
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/machine.hpp"
#include "runtime/base/number_list.hpp"

namespace tagline::launcher {

using CpuList = std::vector<int>;

constexpr int most_cpus = 16384;  // Twice what Linux supports.

class CpuMask {
 public:
  explicit CpuMask(const std::vector<int>& cpus);
  // Does not allocate.
  bool bind_this_process() const;

 private:
  std::vector<unsigned long> words_;
};

// Reads "0-3,8", in the order written. Nothing unless there are 1 to `limit` numbers, all below it.
std::optional<std::vector<int>> parse_numbers(std::string_view list, int limit = most_cpus);

// `sorted` is in ascending order.
bool overlap(const CpuList& cpus, const CpuList& sorted);

}  // namespace tagline::launcher

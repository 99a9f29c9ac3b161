// Sets of CPUs (hardware threads, by the kernel's numbers).
#pragma once

#include <string>
#include <vector>

#include "runtime/base/machine.hpp"

namespace tagline::launcher {

class CpuMask {
 public:
  explicit CpuMask(const std::vector<int>& cpus);
  // Does not allocate.
  bool bind_this_process() const;

 private:
  std::vector<unsigned long> words_;
};

// "0-3,8".
std::string describe_numbers(std::vector<int> numbers);

}  // namespace tagline::launcher

// Arrays of ints in each kind of memory, made and read only through the driver.
#pragma once

#include <numeric>

#include "tests/gpu/cuda.hpp"
#include "tests/mpi/harness.hpp"

enum class Memory : std::uint8_t { device, host, managed, pool, pinned };

using Ints = std::vector<int>;

inline Ints counting(int count, int first) {
  Ints values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

inline void use_device(int device) {
  int count = 0;
  void* context = nullptr;
  REQUIRE(cuInit(0) == 0);
  REQUIRE(cuDeviceGetCount(&count) == 0);
  REQUIRE(cuDevicePrimaryCtxRetain(&context, device % count) == 0);
  REQUIRE(cuCtxSetCurrent(context) == 0);
}

class Array {
 public:
  Array(Memory memory, const Ints& values) : memory_(memory), count_(values.size()) {
    const std::size_t room = std::max<std::size_t>(bytes(), 1);
    if (memory == Memory::host) start_ = std::malloc(room);
    REQUIRE((memory == Memory::device    ? cuMemAlloc_v2(&start_, room)
             : memory == Memory::managed ? cuMemAllocManaged(&start_, room, 1)
             : memory == Memory::pool    ? cuMemAllocAsync(&start_, room, nullptr)
             : memory == Memory::pinned  ? cuMemAllocHost_v2(&start_, room)
                                         : 0) == 0);
    set(values);
  }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() {
    if (memory_ == Memory::host)
      std::free(start_);
    else if (memory_ == Memory::pinned)
      cuMemFreeHost(start_);
    else
      cuMemFree_v2(start_);
  }

  int* at(std::int64_t index = 0) const { return static_cast<int*>(start_) + index; }
  std::size_t bytes() const { return count_ * sizeof(int); }

  void set(const Ints& values) const {
    REQUIRE((count_ == 0 || cuMemcpy(start_, values.data(), bytes()) == 0));
    REQUIRE(cuCtxSynchronize() == 0);
  }
  Ints values() const {
    Ints all(count_);
    REQUIRE((count_ == 0 || cuMemcpy(all.data(), start_, bytes()) == 0));
    return all;
  }
  bool holds(const Ints& expected) const { return values() == expected; }

 private:
  Memory memory_;
  std::size_t count_;
  void* start_ = nullptr;
};

struct GpuRanks : Ranks {
  GpuRanks() { use_device(rank); }

  // Calls `test(first, second)` with kinds of memory that are alike and differ, within a rank and
  // between ranks.
  void in_all_memory(const auto& test) const {
    using enum Memory;
    const bool is_even = rank % 2 == 0;
    test(device, device);
    test(device, host);
    test(host, device);
    test(is_even ? device : host, is_even ? device : host);
    test(managed, pool);
    test(is_even ? pool : pinned, managed);
  }
};

#define GPU_TEST(name) TEST_CASE_METHOD(GpuRanks, name)
// One that needs what only the stand-in driver can do.
#define STAND_IN_TEST(name) TEST_CASE_METHOD(GpuRanks, name, "[stand-in]")

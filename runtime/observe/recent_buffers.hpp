// The latest long buffers that calls have named. If a rank crashes in MPI, they tell whose the
// address is.
#pragma once

#include <cstdint>

#include "runtime/base/engine_lock.hpp"
#include "runtime/datatype/buffer.hpp"

namespace tagline::observe {

struct RecentBuffers {
  // Short messages cannot spare the stores, and the address of a fault all but names their buffer.
  static constexpr std::int64_t longest_forgotten = 1024;
  static constexpr unsigned capacity = 64;

  struct Entry {
    std::uintptr_t start;
    std::uint64_t span;  // With its gaps.
    const char* call;
  };

  void add(const Buffer& buffer) {
    const auto span = static_cast<std::uint64_t>(buffer.count) * buffer.type->extent();
    entries[added++ % capacity] = {reinterpret_cast<std::uintptr_t>(buffer.start()), span,
                                   engine_lock.call};
  }

  unsigned added;
  Entry entries[capacity];
};

inline constinit RecentBuffers recent_buffers{};

}  // namespace tagline::observe

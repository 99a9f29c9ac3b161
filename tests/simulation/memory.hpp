// The memory of the simulated ranks. All that the runtime takes with `new` goes on the account of
// the rank that is running. Shared segments are plain memory of the one process.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

namespace tagline::simulation {

struct Account {
  void add(std::int64_t change) { peak = std::max(peak, bytes += change); }

  std::int64_t bytes = 0;
  std::int64_t peak = 0;
};

// For its lifetime, allocations go on this account. With null they go on none, as suits the
// program's own buffers. It must not span a wait.
class Charging {
 public:
  explicit Charging(Account* account) : outer_(std::exchange(current, account)) {}
  Charging(const Charging&) = delete;
  Charging& operator=(const Charging&) = delete;
  ~Charging() { current = outer_; }

  static inline constinit Account* current = nullptr;

 private:
  Account* outer_;
};

// Zeroed, and costing nothing until it is touched.
void* map_memory(std::size_t bytes);

}  // namespace tagline::simulation

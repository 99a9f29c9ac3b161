// The pinned host memory through which a device's data passes. All transfers share its slots, so it
// does not grow with their number: one that has lost a slot reads that part again.
#pragma once

#include <array>
#include <memory>

#include "runtime/gpu/driver.hpp"

namespace tagline::gpu {

class Staging {
 public:
  static constexpr std::int64_t slot_bytes = 256 << 10;

  // What a slot has been filled with: the bytes [begin, end) of a transfer.
  struct Contents {
    std::uint64_t transfer = 0;
    std::int64_t begin = 0;
    std::int64_t end = 0;
  };

  struct Slot {
    std::byte* memory = nullptr;
    Contents contents;
    std::uint64_t last_use = 0;
    bool is_busy = false;
  };

  static Staging& of(Queue& queue);
  explicit Staging(Queue& queue);

  Queue& queue() const { return queue_; }

  // The one that has been unused for longest, empty and idle.
  Slot& take();
  // Null if none holds that byte.
  Slot* find(std::uint64_t transfer, std::int64_t offset);

  // The slot is busy until the copies that have been started are complete.
  void occupy(Slot& slot);
  void wait_for(Slot& slot);

 private:
  struct alignas(4096) Memory {
    std::byte slots[Queue::events][slot_bytes];
  };

  int event_of(const Slot& slot) const { return static_cast<int>(&slot - slots_.data()); }

  Queue& queue_;
  std::unique_ptr<Memory> memory_;
  std::array<Slot, Queue::events> slots_;
  std::uint64_t uses_ = 0;
};

}  // namespace tagline::gpu

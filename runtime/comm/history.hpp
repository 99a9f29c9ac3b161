// The latest collectives that this process called. If a job hangs, they show where ranks disagreed.
#pragma once

#include <array>
#include <cstdint>

namespace tagline {

class CollectiveHistory {
 public:
  struct Entry {
    std::uint32_t context = 0;  // The base of the communicator's own range.
    std::uint32_t sequence = 0;
    int root = 0;
    std::uint8_t kind = 0;  // A coll::Kind.
    bool counts = false;  // Persistent collectives do not: they have sequence numbers of their own.
  };

  void add(const Entry& entry) { entries_[next_++ % entries_.size()] = entry; }
  const auto& entries() const { return entries_; }

 private:
  std::size_t next_ = 0;
  std::array<Entry, 32> entries_;
};

}  // namespace tagline

// Packing into shared memory that another core has read last and will read next.
//
// An ordinary store must first take its cache line back from that core. Where the two share no
// cache, streaming stores, which go past the caches, are up to three times as fast; where they
// share one, those are half as fast. The scheduler or a hypervisor may move the cores at any time,
// so now and then a part of a piece is written each way, and the clock decides. A processor that
// can overwrite lines without reading them needs neither.
#pragma once

#include <algorithm>

#include "runtime/datatype/buffer.hpp"

namespace tagline {

class Settings;

// There is one for each reader, or group of readers. The engine lock protects it.
class SharedWriter {
 public:
  explicit SharedWriter(const Settings& settings);

  // Like pack(). What was written is ordered before all later stores.
  void write(const Buffer& from, std::int64_t offset, void* out, std::int64_t length) noexcept {
    if (length < shortest_piece || from.type->is_on_gpu()) return pack(from, offset, out, length);
    write_piece(from, offset, static_cast<std::byte*>(out), length);
  }

  // True if write() would use ordinary stores for these contiguous bytes, so that memcpy will do.
  bool leaves_to_memcpy(std::int64_t bytes) {
    if (bytes < shortest_piece) return true;
    return !contiguous_.streams && !contiguous_.is_due_after(bytes);
  }

 private:
  struct Habit {
    // A short piece counts for more than its length, so that a change is noticed as soon.
    bool is_due_after(std::int64_t bytes) {
      return (until_due -= std::max<std::int64_t>(bytes, 8 << 10)) < 0;
    }

    bool streams = false;
    int wins = 0;   // Of streaming in the latest trials, less its losses.
    int spell = 1;  // It doubles each time that streaming wins again.
    std::int64_t until_due = 0;
  };

  static constexpr std::int64_t shortest_piece = 2048;

  void write_piece(const Buffer& from, std::int64_t offset, std::byte* out,
                   std::int64_t length) noexcept;

  Habit contiguous_;
  Habit scattered_;
};

// Like pack(). `writer` is null unless `out` is shared memory.
inline void pack_through(SharedWriter* writer, const Buffer& from, std::int64_t offset, void* out,
                         std::int64_t length) noexcept {
  writer ? writer->write(from, offset, out, length) : pack(from, offset, out, length);
}

}  // namespace tagline

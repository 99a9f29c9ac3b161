// The buffers that operations are using, which the program and other operations must leave alone.
#pragma once

#include <cstdint>
#include <map>

#include "runtime/check/finding.hpp"
#include "runtime/check/footprint.hpp"

namespace tagline::check {

// What one operation reads and writes. It keeps neither alive.
class BufferUse {
 public:
  explicit BufferUse(Site& site) : site_(site) {}
  BufferUse(const BufferUse&) = delete;
  BufferUse& operator=(const BufferUse&) = delete;
  ~BufferUse() { forget(); }

  // Accuses the call if it may not use that memory now.
  void check() const;
  // From now on, later operations are compared with it.
  void hold();
  // Accuses the program if what was read has changed since hold().
  void release();
  void forget();

  Footprint read;
  Footprint written;

 private:
  // By the bit width of the span's length, and then by its start. So a search for those that reach
  // an address has only a short way to look back.
  using Key = std::pair<int, std::uintptr_t>;
  using Table = std::multimap<Key, const BufferUse*>;
  struct Tables;

  const BufferUse* find_overlap(const Table& table, Footprint BufferUse::* side,
                                const Footprint& footprint) const;

  Site& site_;
  std::optional<Table::iterator> held_read_;
  std::optional<Table::iterator> held_written_;
  std::uint64_t checksum_ = 0;
};

}  // namespace tagline::check

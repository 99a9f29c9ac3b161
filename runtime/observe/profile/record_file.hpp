// The mapping in which a rank keeps its record. See runtime/report/record.hpp.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "runtime/base/wire.hpp"
#include "runtime/report/record.hpp"

namespace tagline::observe {

// The mapping lasts as long as the process.
class RecordFile {
 public:
  // It needs the descriptor only here. Throws an Error.
  RecordFile(int descriptor, std::size_t capacity);

  report::Header& header() const { return *reinterpret_cast<report::Header*>(start_); }
  std::string_view bytes() const { return {start_, header().length}; }

  // Null if there is no room. `tail` is what follows the entry.
  template <class Entry>
  Entry* add(const Entry& entry, std::string_view tail = {}) {
    return reinterpret_cast<Entry*>(add_bytes(Entry::kind, bytes_of(entry), tail));
  }
  // Zero for what is not in the record.
  report::Offset offset_of(const void* entry) const {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(entry) - reinterpret_cast<std::uintptr_t>(start_);
    return offset < capacity_ ? offset - sizeof(report::EntryHead) : 0;
  }

 private:
  char* add_bytes(report::EntryKind kind, std::string_view entry, std::string_view tail);
  bool make_room(std::size_t length);

  char* start_;
  std::size_t capacity_;
  std::size_t allocated_ = 0;
};

}  // namespace tagline::observe

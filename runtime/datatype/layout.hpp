// Where a datatype's bytes lie, as a normalised nest of loops. A layout is immutable, is shared by
// the types built on it, and is as large as its description whatever the counts are.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/base/object.hpp"

namespace tagline {

// Displacements inside a layout count from its first byte in packing order.
struct Layout : Object {
  enum class Kind : std::uint8_t {
    run,      // `size` adjacent bytes
    strided,  // `count` times `inner`, `stride` apart
    runs,     // `entries`, each a run
    parts,    // `entries`, each laid out as its element of `parts` says, or a run if that is null
  };
  struct Entry {
    std::int64_t displacement;
    std::int64_t end;  // The packed offset just after this entry.
    bool operator==(const Entry&) const = default;
  };

  // The entry that holds the packed byte `offset`.
  std::size_t entry_at(std::int64_t offset) const;
  std::int64_t start_of(std::size_t entry) const { return entry ? entries[entry - 1].end : 0; }
  const Layout* part(std::size_t entry) const {
    return kind == Kind::parts ? parts[entry].get() : nullptr;
  }

  Kind kind = Kind::run;
  std::int64_t size = 0;
  std::int64_t count = 0;
  std::int64_t stride = 0;
  Ref<const Layout> inner;
  std::vector<Entry> entries;
  std::vector<Ref<const Layout>> parts;
};

// A layout, and the displacement of its first byte.
struct PlacedLayout {
  std::int64_t displacement = 0;
  Ref<const Layout> layout;
};

// Joins layouts end to end. It merges adjacent runs, fuses nested loops, and turns a regular list
// back into a loop. The caller has checked that sizes and displacements do not overflow.
class LayoutBuilder {
 public:
  void add_run(std::int64_t displacement, std::int64_t length);
  // `count` copies of `layout`, the first at `displacement` and the others `stride` apart.
  void add(std::int64_t displacement, const Layout& layout, std::int64_t count = 1,
           std::int64_t stride = 0);
  PlacedLayout finish();

 private:
  void add_once(std::int64_t displacement, const Layout& layout);
  std::int64_t size() const { return entries_.empty() ? 0 : entries_.back().end; }
  bool is_regular() const;

  std::vector<Layout::Entry> entries_;
  std::vector<Ref<const Layout>> parts_;  // Ends with the last entry that is not a run.
};

}  // namespace tagline

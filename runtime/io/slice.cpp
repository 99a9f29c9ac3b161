#include "runtime/io/slice.hpp"

#include <algorithm>

namespace tagline::io {
namespace {

class Slicer {
 public:
  // A range of `inner` repeated every `stride` bytes: a head, whole turns, and a tail.
  void add_loop(const Layout& inner, std::int64_t stride, std::int64_t at, std::int64_t offset,
                std::int64_t length) {
    const std::int64_t skipped = offset % inner.size;
    const std::int64_t head = skipped ? std::min(length, inner.size - skipped) : 0;
    add(inner, at + offset / inner.size * stride, skipped, head);
    if (head == length) return;
    const std::int64_t first = (offset + head) / inner.size;
    const std::int64_t turns = (length - head) / inner.size;
    builder.add(at + first * stride, inner, turns, stride);
    add(inner, at + (first + turns) * stride, 0, (length - head) % inner.size);
  }

  LayoutBuilder builder;

 private:
  void add(const Layout& layout, std::int64_t at, std::int64_t offset, std::int64_t length) {
    if (length == 0) return;
    if (length == layout.size) return builder.add(at, layout);
    if (layout.kind == Layout::Kind::run) return builder.add_run(at + offset, length);
    if (layout.kind == Layout::Kind::strided) {
      return add_loop(*layout.inner, layout.stride, at, offset, length);
    }
    const std::int64_t end = offset + length;
    for (std::size_t i = layout.entry_at(offset); offset < end; offset = layout.entries[i++].end) {
      const std::int64_t start = at + layout.entries[i].displacement;
      const std::int64_t skipped = offset - layout.start_of(i);
      const std::int64_t taken = std::min(end, layout.entries[i].end) - offset;
      if (const Layout* part = layout.part(i)) {
        add(*part, start, skipped, taken);
      } else {
        builder.add_run(start + skipped, taken);
      }
    }
  }
};

}  // namespace

Ref<const Datatype> slice(const Datatype& type, std::int64_t origin, std::int64_t offset,
                          std::int64_t length) {
  const PlacedLayout& whole = type.map().placed;
  Slicer slicer;
  slicer.add_loop(*whole.layout, type.extent(), origin + whole.displacement, offset, length);
  TypeMap map;
  map.placed = slicer.builder.finish();
  map.size = map.extent = map.true_extent = length;
  map.lower_bound = map.true_lower_bound = map.placed.displacement;
  return make<Datatype>(std::move(map));
}

}  // namespace tagline::io

#include "runtime/datatype/runs.hpp"

namespace tagline {

PlacedRun PlacedRun::at(const Datatype& type, std::int64_t offset) {
  const PlacedLayout& placed = type.map().placed;
  if (type.is_dense()) return {{placed.displacement + offset, INT64_MAX - offset}};
  std::int64_t displacement = placed.displacement + offset / type.size() * type.extent();
  offset %= type.size();
  const Layout* layout = placed.layout.get();
  // Of the loop whose body `layout` is.
  std::int64_t repeats = INT64_MAX;
  std::int64_t stride = type.extent();
  while (layout->kind != Layout::Kind::run) {
    if (layout->kind == Layout::Kind::strided) {
      const std::int64_t turn = offset / layout->inner->size;
      repeats = layout->count - 1 - turn;
      stride = layout->stride;
      displacement += turn * stride;
      offset %= layout->inner->size;
      layout = layout->inner.get();
      continue;
    }
    const std::size_t entry = layout->entry_at(offset);
    const auto [start, end] = layout->entries[entry];
    if (!layout->part(entry)) {
      return {.run = {displacement + start + offset - layout->start_of(entry), end - offset},
              .list = layout,
              .entry = entry,
              .list_start = displacement};
    }
    repeats = 0;
    displacement += start;
    offset -= layout->start_of(entry);
    layout = layout->part(entry);
  }
  return {.run = {displacement + offset, layout->size - offset},
          .repeats = repeats,
          .gap = stride - layout->size,
          .length = layout->size};
}

}  // namespace tagline

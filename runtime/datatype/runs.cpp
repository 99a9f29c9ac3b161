#include "runtime/datatype/runs.hpp"

#include <algorithm>

namespace tagline {

Run run_at(const Datatype& type, std::int64_t offset) {
  const PlacedLayout& placed = type.map().placed;
  if (type.is_dense()) return {placed.displacement + offset, INT64_MAX - offset};
  std::int64_t displacement = placed.displacement + offset / type.size() * type.extent();
  offset %= type.size();
  const Layout* layout = placed.layout.get();
  while (layout->kind != Layout::Kind::run) {
    if (layout->kind == Layout::Kind::strided) {
      displacement += offset / layout->inner->size * layout->stride;
      offset %= layout->inner->size;
      layout = layout->inner.get();
      continue;
    }
    const std::size_t entry = layout->entry_at(offset);
    const std::int64_t rest = layout->entries[entry].end - offset;
    displacement += layout->entries[entry].displacement;
    offset -= layout->start_of(entry);
    layout = layout->part(entry);
    if (!layout) return {displacement + offset, rest};
  }
  return {displacement + offset, layout->size - offset};
}

Run RunCursor::next(std::int64_t longest) {
  longest = std::min(longest, end_ - offset_);
  Run run{0, 0};
  while (run.length < longest) {
    if (ahead_.length == 0) ahead_ = run_at(*type_, offset_);
    if (run.length == 0) run.displacement = ahead_.displacement;
    if (run.displacement + run.length != ahead_.displacement) break;
    const std::int64_t taken = std::min(ahead_.length, longest - run.length);
    run.length += taken;
    offset_ += taken;
    ahead_ = {ahead_.displacement + taken, ahead_.length - taken};
  }
  return run;
}

}  // namespace tagline

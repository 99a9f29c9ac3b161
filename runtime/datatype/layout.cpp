#include "runtime/datatype/layout.hpp"

#include <algorithm>

namespace tagline {
namespace {

using Kind = Layout::Kind;

// A member of a structure with at most this many runs is spelled out, so that arrays of small
// structures get the loops for flat lists.
constexpr std::int64_t most_runs_inlined = 4;

Ref<const Layout> make_run(std::int64_t length) {
  auto run = make<Layout>();
  run->size = length;
  return run;
}

Ref<const Layout> make_strided(const Layout& inner, std::int64_t count, std::int64_t stride) {
  std::int64_t span = 0;
  const bool continues_inner = inner.kind == Kind::strided &&
                               !__builtin_mul_overflow(inner.count, inner.stride, &span) &&
                               span == stride;
  auto loop = make<Layout>();
  loop->kind = Kind::strided;
  loop->size = inner.size * count;
  loop->count = continues_inner ? count * inner.count : count;
  loop->stride = continues_inner ? inner.stride : stride;
  loop->inner = continues_inner ? inner.inner.get() : &inner;
  return loop;
}

bool is_same(const Layout* a, const Layout* b) {
  if (a == b) return true;
  if (!a || !b || a->kind != b->kind || a->size != b->size) return false;
  if (a->kind == Kind::run) return true;
  return a->kind == Kind::strided && a->stride == b->stride &&
         is_same(a->inner.get(), b->inner.get());
}

}  // namespace

std::size_t Layout::entry_at(std::int64_t offset) const {
  const auto found = std::partition_point(entries.begin(), entries.end(),
                                          [&](const Entry& entry) { return entry.end <= offset; });
  return static_cast<std::size_t>(found - entries.begin());
}

void LayoutBuilder::add_run(std::int64_t displacement, std::int64_t length) {
  if (length == 0) return;
  if (entries_.size() > parts_.size()) {
    Layout::Entry& last = entries_.back();
    const std::int64_t start = entries_.size() > 1 ? entries_[entries_.size() - 2].end : 0;
    if (last.displacement + (last.end - start) == displacement) {
      last.end += length;
      return;
    }
  }
  entries_.push_back({displacement, size() + length});
}

void LayoutBuilder::add(std::int64_t displacement, const Layout& layout, std::int64_t count,
                        std::int64_t stride) {
  if (count == 0 || layout.size == 0) return;
  if (layout.kind == Kind::run && (count == 1 || stride == layout.size)) {
    add_run(displacement, layout.size * count);
  } else if (count == 1) {
    add_once(displacement, layout);
  } else {
    add_once(displacement, *make_strided(layout, count, stride));
  }
}

void LayoutBuilder::add_once(std::int64_t displacement, const Layout& layout) {
  const bool repeats_last = !parts_.empty() && is_same(parts_.back().get(), &layout);
  const Layout* part = repeats_last ? parts_.back().get() : &layout;
  parts_.resize(entries_.size());
  parts_.emplace_back(part);
  entries_.push_back({displacement, size() + layout.size});
}

// Whether the entries are all alike, and evenly spaced.
bool LayoutBuilder::is_regular() const {
  const std::int64_t stride = entries_[1].displacement - entries_[0].displacement;
  for (std::size_t i = 1; i < entries_.size(); ++i) {
    if (entries_[i].displacement - entries_[i - 1].displacement != stride) return false;
    if (entries_[i].end - entries_[i - 1].end != entries_[0].end) return false;
    if (!parts_.empty() && parts_[i].get() != parts_[0].get()) return false;
  }
  return true;
}

namespace {

bool has_few_runs(const Layout* layout) {
  if (!layout) return true;
  if (layout->kind == Kind::runs) return std::ssize(layout->entries) <= most_runs_inlined;
  return layout->kind == Kind::strided && layout->inner->kind == Kind::run &&
         layout->count <= most_runs_inlined;
}

// The same bytes as a list of parts that have few runs each, as one flat list.
PlacedLayout flatten(const Layout& list, std::int64_t origin) {
  LayoutBuilder flat;
  for (std::size_t i = 0; i < list.entries.size(); ++i) {
    const std::int64_t at = origin + list.entries[i].displacement;
    const Layout* part = list.part(i);
    if (!part) {
      flat.add_run(at, list.entries[i].end - list.start_of(i));
      continue;
    }
    for (std::int64_t j = 0; j < part->count; ++j) {
      flat.add_run(at + j * part->stride, part->inner->size);
    }
    for (std::size_t j = 0; j < part->entries.size(); ++j) {
      flat.add_run(at + part->entries[j].displacement, part->entries[j].end - part->start_of(j));
    }
  }
  return flat.finish();
}

}  // namespace

PlacedLayout LayoutBuilder::finish() {
  if (entries_.empty()) return {0, make_run(0)};
  if (!parts_.empty()) parts_.resize(entries_.size());
  const std::int64_t origin = entries_[0].displacement;
  if (entries_.size() == 1 || is_regular()) {
    auto first = parts_.empty() ? make_run(entries_[0].end) : parts_[0];
    if (entries_.size() == 1) return {origin, first};
    return {origin, make_strided(*first, std::ssize(entries_), entries_[1].displacement - origin)};
  }
  auto list = make<Layout>();
  list->kind = parts_.empty() ? Kind::runs : Kind::parts;
  list->size = size();
  for (Layout::Entry& entry : entries_) entry.displacement -= origin;
  list->entries = std::move(entries_);
  list->parts = std::move(parts_);
  const auto is_small = [](const Ref<const Layout>& part) { return has_few_runs(part.get()); };
  if (list->kind == Kind::parts && std::all_of(list->parts.begin(), list->parts.end(), is_small)) {
    return flatten(*list, origin);
  }
  return {origin, list};
}

}  // namespace tagline

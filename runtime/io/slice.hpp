// A range of a datatype's packed bytes, as a datatype of its own, and a fast walk of its runs.
#pragma once

#include "runtime/datatype/runs.hpp"

namespace tagline::io {

// The bytes [offset, offset + length) of an endless row of `type` that starts at `origin`. The
// length is positive. It shares the parts of the layout that it covers whole. It serves only for
// moving bytes with a count of one, so its bounds are those of its first byte and its size.
Ref<const Datatype> slice(const Datatype& type, std::int64_t origin, std::int64_t offset,
                          std::int64_t length);

// Visits the runs of a layout that starts at `at`, in order. They may be adjacent.
template <class Visit>
void for_each_run(const Layout& layout, std::int64_t at, const Visit& visit) {
  if (layout.kind == Layout::Kind::run) return visit(Run{at, layout.size});
  if (layout.kind == Layout::Kind::strided) {
    const Layout& inner = *layout.inner;
    for (std::int64_t i = 0; i < layout.count; ++i, at += layout.stride) {
      inner.kind == Layout::Kind::run ? visit(Run{at, inner.size}) : for_each_run(inner, at, visit);
    }
    return;
  }
  for (std::size_t i = 0; i < layout.entries.size(); ++i) {
    const Run run{at + layout.entries[i].displacement, layout.entries[i].end - layout.start_of(i)};
    layout.part(i) ? for_each_run(*layout.part(i), run.displacement, visit) : visit(run);
  }
}

}  // namespace tagline::io

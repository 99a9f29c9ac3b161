#include "runtime/check/conflicts.hpp"

#include <algorithm>

#include "runtime/check/footprint.hpp"
#include "runtime/datatype/runs.hpp"

namespace tagline::check {

bool AccessRun::conflicts_with(const AccessRun& other) const {
  if (!writes() && !other.writes()) return false;
  if (!is_atomic() || !other.is_atomic()) return true;
  // Those of one origin are ordered (12.7.2).
  if (origin == other.origin) return false;
  const bool both_combine =
      kind == Kind::accumulate && other.kind == kind && writes() && other.writes();
  return element != other.element || (both_combine && op != other.op);
}

Party AccessRun::part() const {
  std::string deed = text(writes() ? "writes" : "reads", " bytes ", start, "-", end - 1);
  if (kind == Kind::accumulate)
    deed += text(" with ", predefined_op(op).name(), " on ", traits_of(element).name);
  return {origin, &standing().sites.with_id(site), deed};
}

void add_runs(std::vector<AccessRun>& runs, const observe::Operation& operation, const Site& site,
              std::int64_t time) {
  const auto& access = std::get<observe::WindowAccess>(operation.action);
  const rma::Place& place = access.place;
  std::int64_t offset = 0;
  if (__builtin_mul_overflow(place.displacement, access.window->segment(place.rank).unit, &offset))
    return;
  const Datatype* element = place.type->element();
  AccessRun piece{0,
                  0,
                  site.id,
                  operation.order,
                  time,
                  standing().self,
                  access.kind,
                  access.op,
                  element ? element->which() : Predefined::byte,
                  access.result.type != nullptr};
  // Only as much of the target is touched as the origin's data fills.
  const Buffer& local = access.data.type ? access.data : access.result;
  const std::int64_t bytes = place.count * place.type->size();
  RunCursor cursor(*place.type, 0,
                   access.kind == AccessRun::Kind::get ? bytes : std::min(bytes, local.bytes()));
  for (std::size_t count = 0; !cursor.done() && count < Footprint::most_runs; ++count) {
    const Run run = cursor.next();
    piece.start = offset + run.displacement;
    piece.end = piece.start + run.length;
    runs.push_back(piece);
  }
}

void check_conflicts(std::span<AccessRun> runs, const std::string& target) {
  std::ranges::sort(runs, {}, &AccessRun::start);
  // Of each sort of access so far, the one that reaches farthest.
  std::vector<const AccessRun*> farthest;
  for (const AccessRun& run : runs) {
    const AccessRun** alike = nullptr;
    for (const AccessRun*& earlier : farthest) {
      if (earlier->end > run.start && earlier->conflicts_with(run))
        accuse(text("two accesses in one epoch conflict at ", target),
               {earlier->part(), run.part()});
      if (earlier->kind == run.kind && earlier->op == run.op && earlier->element == run.element)
        alike = &earlier;
    }
    if (!alike) {
      farthest.push_back(&run);
    } else if (run.end > (*alike)->end) {
      *alike = &run;
    }
  }
}

}  // namespace tagline::check

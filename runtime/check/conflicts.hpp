// Accesses to a window whose outcome together is undefined (MPI 5.0, 12.7).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/check/finding.hpp"
#include "runtime/observe/observer.hpp"

namespace tagline::check {

// One contiguous piece of an access, as it travels to its target.
struct AccessRun {
  using Kind = observe::WindowAccess::Kind;

  bool is_atomic() const { return kind == Kind::accumulate || kind == Kind::compare_and_swap; }
  bool writes() const { return op != PredefinedOp::no_op; }
  // Were they to overlap.
  bool conflicts_with(const AccessRun& other) const;
  Party part() const;

  std::int64_t start;  // In bytes from the base of the target's memory.
  std::int64_t end;
  std::uint64_t site;
  std::int64_t order;  // Of its operation at the origin.
  std::int64_t time;   // By the clock that fences advance.
  ProcessId origin;
  Kind kind;
  PredefinedOp op;
  Predefined element;
  bool fetches;
};

// Adds the first runs of an access.
void add_runs(std::vector<AccessRun>& runs, const observe::Operation& operation, const Site& site,
              std::int64_t time);

// Accuses two that conflict. `target` names their rank and window. It sorts them.
void check_conflicts(std::span<AccessRun> runs, const std::string& target);

}  // namespace tagline::check

// What ranks say of themselves for a report. It is plain data, for mpiexec or for a peer.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runtime/base/code_place.hpp"
#include "runtime/base/process_id.hpp"
#include "runtime/base/wire.hpp"

namespace tagline::watch {

// One collective call, named alike by all the ranks that make it.
struct Turn {
  auto operator<=>(const Turn&) const = default;

  std::uint64_t comm = 0;
  std::uint64_t number = 0;
};

struct CollectiveCall {
  auto operator<=>(const CollectiveCall&) const = default;

  Turn sequence;
  std::string comm_label;
  std::string kind;  // "a broadcast"
  int root = -1;     // Negative for none.
};

struct NeedReport {
  std::string what;
  // Only of a collective, whose `what` leaves the ranks out.
  Turn sequence;
  std::vector<int> awaited;
};

struct WaitReport {
  std::string call;
  CodePlace caller;
  std::vector<NeedReport> needs;  // The first few.
  int further_needs = 0;
  bool one_suffices = false;
};

struct Description {
  std::vector<WaitReport> waits;
  std::vector<std::string> unreceived;
  std::vector<std::string> doubts;  // Why it might go on even if no rank sends anything.
};

// Of any number of ranks.
struct Survey {
  void add(Survey more);

  std::map<ProcessId, Description> ranks;
  // Who has lately made each call. In a correct program, most ranks have made the same ones.
  std::map<CollectiveCall, std::vector<ProcessId>> callers;
};

auto wire_members(MaybeConst<CollectiveCall> auto& call) {
  return std::tie(call.sequence, call.comm_label, call.kind, call.root);
}
auto wire_members(MaybeConst<NeedReport> auto& need) {
  return std::tie(need.what, need.sequence, need.awaited);
}
auto wire_members(MaybeConst<WaitReport> auto& wait) {
  return std::tie(wait.call, wait.caller, wait.needs, wait.further_needs, wait.one_suffices);
}
auto wire_members(MaybeConst<Description> auto& rank) {
  return std::tie(rank.waits, rank.unreceived, rank.doubts);
}
auto wire_members(MaybeConst<Survey> auto& survey) {
  return std::tie(survey.ranks, survey.callers);
}

}  // namespace tagline::watch

// Among many ranks, to tell each the base of every other would take too long and too much memory.
// So the ranks of a group try to reserve the same ranges.
#pragma once

#include <optional>

#include "runtime/coll/exchange.hpp"
#include "runtime/construct/draft.hpp"

namespace tagline::construct {

// Whether it is worth trying.
bool seeks_agreement(const Comm& comm);

struct RangeAgreement {
  // It fails only if threads or nonblocking calls make communicators at the same time, or if a
  // range is still in use from the last lap.
  bool holds = false;
  std::optional<Ranges> replacement;  // What the ranks have agreed on, if not this one's own.
  // One entry stands for all of a group. Each group of an intercommunicator has its own.
  Entry local;
  Entry remote;
};

// `own` is the entry of ranges for so many ranks.
Task agree_on_ranges(coll::Exchange& x, Entry own, int local_ranks, int remote_ranks,
                     RangeAgreement& agreement);

}  // namespace tagline::construct

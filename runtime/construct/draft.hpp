// The steps of making any communicator: reserve its contexts, tell the other ranks an Entry, and
// introduce them to it by theirs.
#pragma once

#include <optional>
#include <span>

#include "runtime/comm/comm.hpp"

namespace tagline::construct {

inline constexpr int no_color = -1;

struct Entry {
  ContextPosition position = 0;        // Of the range in which this rank hears its peers.
  ContextPosition local_position = 0;  // Of an intercommunicator's range for its local group.
  int color = 0;
  int key = 0;
};

struct Ranges {
  // An intracommunicator has no remote ranks.
  Ranges(Services& services, int local_ranks, int remote_ranks);
  // Enough for any part of `comm`.
  explicit Ranges(const Comm& comm);

  Entry entry(int color = 0, int key = 0) const;

  ContextRange own;
  std::optional<ContextRange> local;
};

// A communicator that can receive, but not yet send. `remote` is null for an intracommunicator.
Ref<Comm> draft(Services& services, Ranges ranges, Ref<const Group> group, Ref<const Group> remote);

// Completes a draft. The entries are in the order of its ranks, or one stands for all of a group.
// `remote` matters only to an intercommunicator.
void introduce(Comm& comm, std::span<const Entry> local, std::span<const Entry> remote);

// Moves this process's cursor past the ranges in the entries, which are about as large as `own`.
void keep_in_step(Services& services, std::span<const Entry> entries, const ContextRange& own);

}  // namespace tagline::construct

// Agreements among the ranks of a communicator. They work whatever damage it has.
#pragma once

#include <functional>
#include <optional>

#include "runtime/comm/comm.hpp"
#include "runtime/failure/agreements.hpp"
#include "runtime/progress/request.hpp"

namespace tagline::failure {

// What all survivors get alike.
struct Agreed {
  // Of the survivors, or of those in the remote group of an intercommunicator.
  int flag;

  std::vector<Loss> deaths;

  // One of those that some survivor had not acknowledged.
  std::optional<Loss> unacknowledged;

  // Those of the ranks of each group, by rank, in runs. A dead rank's means nothing.
  std::vector<Reservation> local;
  std::vector<Reservation> remote;
};

// Collective. `conclude` is called once, when the request is first collected, and may throw.
Ref<Request> start_agreement(Comm& comm, int flag, Reservation own,
                             std::function<void(const Agreed&)> conclude);

// For a process that may exit while other jobs still need its latest decision on the communicator.
Task hand_over_decision(Comm& comm);

}  // namespace tagline::failure

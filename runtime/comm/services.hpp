// The process-wide parts that communicators, and all that is built on them, work with.
#pragma once

#include "runtime/base/object.hpp"
#include "runtime/base/process_id.hpp"
#include "runtime/comm/context.hpp"
#include "runtime/comm/history.hpp"

namespace tagline {

class Progress;
class Settings;

struct Services {
  // A range for a new communicator, free of any messages that an earlier one left behind.
  ContextRange reserve_contexts(int senders);

  const Settings& settings;
  Progress& progress;
  ProcessId self;
  ContextSpace contexts;
  CollectiveHistory history;
  int collective_regions = 0;  // How many communicators hold shared memory for their collectives.
  Ref<Object> window_service = nullptr;  // Made with the first window.
  Ref<Object> mailroom;                  // See letters.hpp.
  Ref<Object> connections;               // See process/connections.hpp.
};

}  // namespace tagline

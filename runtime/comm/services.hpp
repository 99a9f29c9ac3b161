// The process-wide parts that communicators, and all that is built on them, work with.
#pragma once

#include <optional>

#include "runtime/base/object.hpp"
#include "runtime/base/process_id.hpp"
#include "runtime/comm/context.hpp"
#include "runtime/comm/hardware.hpp"
#include "runtime/comm/history.hpp"

namespace tagline {

class KeyedMessages;
class Progress;
class Settings;
namespace failure {
class Monitor;
class Parties;
}  // namespace failure

namespace io {
class PointerServer;
}
namespace rma {
class Service;
}
namespace process {
class Connections;
}

// Told of a communicator when it gets its members, and again when it gets its identity.
class CommObserver {
 public:
  virtual void made(Comm& comm) = 0;

 protected:
  ~CommObserver() = default;
};

struct Services {
  // A range for a new communicator, free of any messages that an earlier one left behind.
  ContextRange reserve_contexts(int senders);

  const Settings& settings;
  Progress& progress;
  ProcessId self;
  ContextSpace contexts;
  CollectiveHistory history;
  failure::Monitor* failures = nullptr;  // The engine has one.
  CommObserver* comm_observer = nullptr;

  // How many communicators and windows hold a segment of shared memory.
  int collective_segments = 0;
  int window_segments = 0;
  // Each of these is made at its first use.
  std::optional<Seat> seat;
  Ref<KeyedMessages> keyed_messages;
  Ref<failure::Parties> parties;
  Ref<io::PointerServer> file_pointers;
  Ref<rma::Service> window_service;
  Ref<process::Connections> connections;
};

}  // namespace tagline

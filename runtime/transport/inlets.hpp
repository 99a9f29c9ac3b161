// The pipes that lead to this process. It owns their memory.
#pragma once

#include <map>
#include <vector>

#include "runtime/transport/outlets.hpp"
#include "runtime/transport/pipe_reader.hpp"
#include "runtime/transport/shared_region.hpp"

namespace tagline {

class Inlets final : private Listener {
 public:
  // `neighbours` is the number of processes that could ask for a pipe.
  Inlets(Transport& transport, int neighbours);
  Inlets(const Inlets&) = delete;
  Inlets& operator=(const Inlets&) = delete;
  ~Inlets();

  // Whether the sender has a pipe, or could yet get one.
  bool may_lead_from(ProcessId sender) const;

  // These two are for a message that is as long as a ticket.

  // The length of the real message. `claim` is null unless a matched probe has taken it.
  std::int64_t length_of(Envelope envelope, ucp_recv_desc* claim);
  // If it is one, the transfer goes on until the real message has been received, and this is true.
  bool take_over(Transfer& transfer);

  bool is_busy() const { return !inflows_.empty(); }
  // True if any data moved.
  bool pump();

 private:
  struct Inflow {
    PipeReader::Message* message;
    Transfer* transfer;
  };

  void heard(Note& note) override;
  Pipe* pipe_from(ProcessId sender);
  PipeReader::Message* find(Envelope envelope, const ucp_recv_desc* claim);

  Transport& transport_;
  std::size_t most_pipes_;
  Ref<SharedRegion> region_;  // One for all, since a host has only so many segments.
  std::map<ProcessId, Pipe*> pipes_;
  std::vector<std::unique_ptr<PipeReader>> readers_;  // The one that was used last comes first.
  std::vector<Inflow> inflows_;
};

}  // namespace tagline

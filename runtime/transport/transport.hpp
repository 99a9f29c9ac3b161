// Owns the parts of the transport, and drives them. None of them waits for a message.
#pragma once

#include "runtime/transport/active_messages.hpp"
#include "runtime/transport/receiver.hpp"
#include "runtime/transport/sender.hpp"
#include "runtime/transport/ucx/fifo.hpp"

namespace tagline {

class Transport {
  std::unique_ptr<Worker> own_worker_;  // It goes last.

 public:
  Transport(Bootstrap& bootstrap, const Settings& settings, Intranode intranode);
  // On a worker that outlives it. That is how one process can simulate many.
  Transport(Bootstrap& bootstrap, const Settings& settings, Worker& shared);
  ~Transport();

  // True if anything happened.
  bool poll() noexcept;
  // A program that tests in a loop mostly finds nothing. After one such poll, a look at the FIFO
  // stands for the next few, unless something has been started since. They are few, because UCX may
  // have work of its own.
  void note_fruitless_poll();
  bool skips_poll() {
    if (polls_to_skip_ == 0) return false;
    --polls_to_skip_;
    return activity.starts + activity.changes == activity_when_quiet_ && fifo_->is_empty();
  }
  // The caller found nothing of what it wants, so no sender may be held back any longer.
  void release_senders() {
    if (receiver.backlog().has_waiting_senders()) receiver.backlog().grant();
  }
  // True if the worker's descriptor will turn readable at the next event. It is false while a
  // peer's FIFO is full or a channel is in use, too, since neither causes events.
  bool arm();
  // Whether something is yet to happen that needs no call by any program, such as a held-back send.
  bool has_work_besides(const Pending& pending) const;

  // In between, no thread runs for UCX, and nothing else may be called.
  void rest() noexcept;
  void resume();
  // Both are for a process that has gone, once all that it sent has been taken in. The sends to it
  // end as lost. After bury() so do later ones, and the receives of what it left in a channel.
  void abandon_sends(Loss gone);
  void bury(Loss death);

  // An endpoint keeps its peer's shared memory in being, and a host has only so many segments.
  void close_endpoints_of_exited();

  Directory& directory() { return endpoints.directory(); }
  Casualties& casualties() { return endpoints.casualties(); }

  Activity activity;
  Worker& worker;
  Endpoints endpoints;
  ActiveMessages active_messages;
  Sender sender;
  Receiver receiver;

 private:
  Transport(Bootstrap& bootstrap, const Settings& settings, std::unique_ptr<Worker> own,
            Worker* shared);
  bool is_streaming() const { return receiver.is_streaming() || sender.is_streaming(); }
  bool poll_slowly() noexcept;

  static constexpr int most_polls_skipped = 15;
  ucp_worker* handle_ = worker.handle();
  const FifoReceivingEnd* fifo_ = worker.fifo().end;
  int polls_to_skip_ = 0;
  std::uint64_t activity_when_quiet_ = 0;
};

}  // namespace tagline

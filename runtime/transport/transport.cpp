#include "runtime/transport/transport.hpp"

#include <algorithm>

#include "runtime/base/log.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/transport/ucx/async_thread.hpp"
#include "runtime/transport/ucx/library.hpp"
#include "runtime/transport/ucx/tcp_sockets.hpp"

namespace tagline {

Transport::Transport(Bootstrap& bootstrap, const Settings& settings, Intranode intranode)
    : Transport(bootstrap, settings,
                std::make_unique<Worker>(bootstrap.job(), settings, std::move(intranode)),
                nullptr) {}

Transport::Transport(Bootstrap& bootstrap, const Settings& settings, Worker& shared)
    : Transport(bootstrap, settings, nullptr, &shared) {}

Transport::Transport(Bootstrap& bootstrap, const Settings& settings, std::unique_ptr<Worker> own,
                     Worker* shared)
    : own_worker_(std::move(own)),
      worker(shared ? *shared : *own_worker_),
      endpoints(bootstrap, settings, worker, activity),
      active_messages(worker, endpoints, activity),
      sender(worker, endpoints, active_messages, activity),
      receiver(worker, directory(), casualties(), active_messages, activity, settings) {}

// The worker goes first, while the parts that it may call back are still there.
Transport::~Transport() {
  receiver.drop_cancellations();
  if (own_worker_) worker.close();
}

void Transport::rest() noexcept {
  receiver.cancel_gathered();
  stop_ucx_thread();
  if (casualties().are_tolerated()) or_die([] { reset_tcp_at_death(false); });
}

void Transport::resume() {
  if (casualties().are_tolerated()) reset_tcp_at_death(true);
  resume_ucx_thread();
}

void Transport::abandon_sends(Loss gone) {
  sender.abandon(gone);
  casualties().release(gone.dead, gone);
  if (endpoints.is_connected(gone.dead))
    active_messages.abandon(endpoints.peers()[gone.dead].endpoint);
  ++activity.changes;
}

void Transport::bury(Loss death) {
  if (casualties().death_of(death.dead)) return;
  abandon_sends(death);
  receiver.close_channel(death);
  endpoints.bury(death);
}

bool Transport::poll() noexcept {
  if (rarely(receiver.has_cancellations())) {
    receiver.cancel_gathered();
    return true;
  }
  const bool moved = ucx.ucp_worker_progress(handle_) != 0;
  if (!active_messages.has_arrivals() && !receiver.backlog().has_waiting_senders() &&
      !is_streaming()) [[likely]] {
    return moved;
  }
  return poll_slowly() || moved;
}

bool Transport::poll_slowly() noexcept {
  return or_die([&] {
    bool moved = active_messages.has_arrivals();
    if (moved) active_messages.dispatch();
    if (receiver.backlog().has_waiting_senders()) receiver.backlog().grant_if_short();
    if (sender.is_streaming()) moved |= sender.stream(!receiver.is_streaming());
    if (receiver.is_streaming()) moved |= receiver.stream();
    return moved;
  });
}

bool Transport::has_work_besides(const Pending& pending) const {
  return activity.unfinished_sends > std::ssize(pending.sends) || sender.credits().holds_any() ||
         active_messages.has_arrivals() || receiver.has_cancellations() ||
         receiver.backlog().has_waiting_senders() || is_streaming();
}

void Transport::note_fruitless_poll() {
  const bool is_quiet = fifo_ && worker.tuning().is_shared_memory_only() &&
                        activity.unfinished_sends == 0 && !is_streaming();
  polls_to_skip_ = is_quiet ? most_polls_skipped : 0;
  activity_when_quiet_ = activity.starts + activity.changes;
}

bool Transport::arm() {
  if (active_messages.has_arrivals() || receiver.has_cancellations()) return false;
  return ucx.ucp_worker_arm(worker.handle()) == UCS_OK && !is_streaming() &&
         !worker.intranode.has_networks_apart;
}

// A peer names this end of a connection by its address in memory, so an endpoint may be closed only
// when nothing more can arrive: the peer has exited, and all that it sent has been taken in.
void Transport::close_endpoints_of_exited() {
  const std::vector<Send> held = sender.credits().held();
  std::vector<ProcessId> exited;
  for (ProcessId process = directory().job_size(); process < directory().size(); ++process) {
    if (endpoints.is_connected(process) && std::ranges::count(held, process, &Send::to) == 0 &&
        directory().is_known_to_have_exited(process)) {
      exited.push_back(process);
    }
  }
  if (exited.empty()) return;
  while (poll()) {
  }
  release_senders();
  for (const ProcessId process : exited) {
    if (endpoints.destroy(process)) sender.credits().forget(process);
  }
}

}  // namespace tagline

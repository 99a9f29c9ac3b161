#include "runtime/failure/losses.hpp"

#include "runtime/progress/progress.hpp"

namespace tagline::failure {
namespace {

std::optional<Loss> end_of(const Comm& comm, Traffic traffic) {
  return traffic == Traffic::internal ? comm.end_of_collectives() : comm.end_of_all();
}

std::optional<Loss> death_of_peer(const Comm& comm, int peer) {
  if (!comm.damage() || peer >= comm.peers().size()) return std::nullopt;
  return comm.damage()->death_of(comm.peers().process(peer));
}

std::optional<Loss> loss_of_unmatched(const Comm& comm, int source, Traffic traffic,
                                      const Transfer& transfer) {
  if (const auto end = end_of(comm, traffic)) return end;
  return source == any_source && transfer.outlasts_senders() ? std::nullopt
                                                             : loss_with(comm, source);
}

std::optional<Loss> judge(const Comm& comm, const Transfer& transfer, Pattern pattern,
                          bool is_matched) {
  const int source = comm.source_of(pattern.envelope);
  if (is_matched) return death_of_peer(comm, source);
  const bool is_wildcard = (~pattern.mask >> Envelope::tag_bits) != 0;
  return loss_of_unmatched(comm, is_wildcard ? any_source : source, pattern.envelope.traffic(),
                           transfer);
}

void recall_sends(const Comm& comm, Traffic traffic) {
  const auto end = end_of(comm, traffic);
  if (!end || !comm.identity()) return;
  const auto is_on_comm = [&](ProcessId to, Envelope envelope) {
    const int peer = comm.peers().rank_of(to);
    return peer != Group::no_rank && envelope.traffic() == traffic &&
           envelope.context() == comm.envelope_to(peer, 0).context();
  };
  comm.transport().sender.recall(is_on_comm, *end);
  if (traffic == Traffic::internal || std::exchange(comm.damage()->has_recalled_all, true)) return;
  for (int peer = 0; peer < comm.peers().size(); ++peer) {
    const ProcessId to = comm.peers().process(peer);
    if (comm.transport().endpoints.is_connected(to))
      comm.transport().sender.recall(to, comm.envelope_to(peer, 0));
  }
}

// Whatever ends may be the last thing that holds its communicator.
std::vector<Ref<Comm>> damaged_comms(const Services& services) {
  std::vector<Ref<Comm>> comms;
  for (Comm* comm : services.contexts.owners()) {
    if (comm->damage()) comms.emplace_back(comm);
  }
  return comms;
}

}  // namespace

std::optional<Loss> loss_with(const Comm& comm, int peer) {
  const Damage* damage = comm.damage();
  if (!damage || damage->end_of_all || peer == null_process) return comm.end_of_all();
  return peer == any_source ? damage->first_unacknowledged() : death_of_peer(comm, peer);
}

void receive(const Comm& comm, int source, Pattern pattern, const Buffer& room,
             Transfer& transfer) {
  Receiver& receiver = comm.transport().receiver;
  const Traffic traffic = pattern.envelope.traffic();
  const auto loss = loss_of_unmatched(comm, source, traffic, transfer);
  if ((loss || source == any_source) && !end_of(comm, traffic)) {
    if (const Arrival arrival = receiver.claim(pattern))
      return receive(comm, arrival, room, transfer);
  }
  loss ? transfer.lose(*loss) : receiver.receive(pattern, room, transfer);
}

void receive(const Comm& comm, const Arrival& claimed, const Buffer& room, Transfer& transfer) {
  const auto death = death_of_peer(comm, comm.source_of(claimed.envelope));
  comm.transport().receiver.receive(claimed, room, transfer);
  if (death) comm.transport().receiver.give_up(transfer, *death, true);
}

void end_lost_transfers(Services& services) {
  const std::vector<Ref<Comm>> comms = damaged_comms(services);
  if (comms.empty()) return;
  services.progress.transport().receiver.review(
      [&](const Transfer& transfer, Pattern pattern, bool is_matched) {
        const Comm* comm = services.contexts.owner_of(pattern.envelope.context());
        return comm && comm->damage() ? judge(*comm, transfer, pattern, is_matched) : std::nullopt;
      });
  for (const Ref<Comm>& comm : comms) {
    for (const Traffic traffic : {Traffic::user, Traffic::internal}) recall_sends(*comm, traffic);
    const std::vector<std::pair<Ref<const Object>, std::function<void()>>> observers(
        comm->damage_observers.begin(), comm->damage_observers.end());
    for (const auto& [owner, observe] : observers) observe();
  }
}

// A living sender recalls the program's messages itself. If one were dropped before that, its
// synchronous send would succeed.
void discard_lost_messages(Services& services) {
  Receiver& receiver = services.progress.transport().receiver;
  for (const Ref<Comm>& comm : damaged_comms(services)) {
    if (comm->end_of_collectives())
      receiver.discard(comm->pattern_from(any_source, any_tag, Traffic::internal));
    for (const Loss& death : comm->damage()->deaths) {
      const int peer = comm->peers().rank_of(death.dead);
      if (comm->end_of_all() && peer != Group::no_rank)
        receiver.discard(comm->pattern_from(peer, any_tag));
    }
  }
}

void end_all(Comm& comm, Loss loss) {
  Damage& damage = comm.take_damage();
  damage.end_of_all = damage.end_of_collectives = loss;
}

}  // namespace tagline::failure

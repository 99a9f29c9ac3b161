#include "runtime/construct/intercomm.hpp"

#include "runtime/base/wire.hpp"
#include "runtime/comm/group_algebra.hpp"
#include "runtime/comm/group_wire.hpp"
#include "runtime/construct/agreement.hpp"
#include "runtime/construct/entry_exchange.hpp"
#include "runtime/construct/from_group.hpp"
#include "runtime/failure/monitor.hpp"

namespace tagline::construct {
namespace {

std::string trade_with_other_leader(Comm& bridge, std::string_view ours) try {
  std::string theirs;
  coll::Exchange x(bridge, coll::Kind::intercomm);
  x.run(trade(x, ours, x.ahead(1), theirs, x.ahead(1)));
  return theirs;
} catch (const Error& error) {
  if (error.error_class() != ErrorClass::revoked) throw;
  fail(ErrorClass::proc_failed,
       "the other group has lost a process, or its communicator has been revoked");
}

// The leader encodes the group anew, because its own readers may belong to other jobs than it does.
Ref<const Group> learn_other_group(Comm& local, int leader, FunctionRef<Comm&()> make_bridge) {
  Services& services = local.services();
  const Group& group = local.group();
  const std::string bytes = from_root(local, coll::Kind::intercomm, leader, [&] {
    Comm& bridge = make_bridge();
    const std::string theirs =
        trade_with_other_leader(bridge, encode_group(services, group, &bridge.group()));
    return encode_group(services, *group.derive(decode_group(services, theirs)), &group);
  });
  return group.derive(decode_group(services, bytes));
}

Ref<Comm> join_known_groups(Comm& local, int leader, Comm* bridge, const Ref<const Group>& remote) {
  Services& services = local.services();
  const Group& group = local.group();

  if (intersection_of(group, *remote)->size() > 0) {
    fail(ErrorClass::comm, "the two groups of an intercommunicator must have no common member");
  }

  Ranges ranges(services, group.size(), remote->size());
  RangeAgreement agreement;
  if (seeks_agreement(local)) {
    coll::Exchange x(local, coll::Kind::intercomm);
    x.run(agree_on_ranges(x, ranges.entry(), group.size(), remote->size(), agreement));
    if (agreement.replacement) ranges = *std::move(agreement.replacement);
  }
  const Entries all = agreement.holds
                          ? Entries{{agreement.local}}
                          : exchange_entries(local, coll::Kind::intercomm, ranges.entry());
  const std::string heard = from_root(local, coll::Kind::intercomm, leader, [&] {
    return trade_with_other_leader(*bridge, {reinterpret_cast<const char*>(all.local.data()),
                                             all.local.size() * sizeof(Entry)});
  });
  std::vector<Entry> remote_entries;
  for (std::string_view rest = heard; !rest.empty();) remote_entries.push_back(take<Entry>(rest));
  if (remote_entries.size() != 1 && std::ssize(remote_entries) != remote->size()) throw_malformed();

  Ref<Comm> inter = draft(services, std::move(ranges), &group, remote);
  introduce(*inter, all.local, remote_entries);
  return inter;
}

}  // namespace

Ref<Comm> bridge_to(const Comm& local, ProcessId remote_leader, std::string_view occasion,
                    const Comm* through) {
  Services& services = local.services();
  // A leader that names itself gets a bridge to itself, so that its whole group sees the error.
  std::vector<ProcessId> leaders{services.self};
  if (remote_leader != services.self) {
    const bool is_first = precedes(services, remote_leader, services.self);
    leaders.insert(is_first ? leaders.begin() : leaders.end(), remote_leader);
  }
  return from_group(services, *local.group().derive(leaders), text("bridge ", occasion), through);
}

Ref<Comm> bridge_through(const Comm& peer, int remote_leader, int tag) {
  const ProcessId other = peer.peers().process(remote_leader);
  // The base that it has at the first leader tells `peer` from all other communicators.
  const std::uint32_t base = precedes(peer.services(), other, peer.services().self)
                                 ? peer.base_of(remote_leader)
                                 : peer.own_range().base();
  return bridge_to(peer, other, text("through ", base, " ", tag), &peer);
}

Ref<Comm> join_groups(Comm& local, int leader, FunctionRef<Ref<Comm>()> make_bridge) {
  const TcpFilter::Expecting remote_hosts(local.transport().worker.tcp_filter());
  Ref<Comm> bridge;
  try {
    const Ref<const Group> remote =
        learn_other_group(local, leader, [&]() -> Comm& { return *(bridge = make_bridge()); });
    return join_known_groups(local, leader, bridge.get(), remote);
  } catch (const Error& error) {
    // The other leader may know nothing of what has happened to this group.
    if (bridge && is_loss(error)) local.services().failures->revoke(*bridge);
    throw;
  }
}

Ref<Comm> merge(Comm& inter, bool is_high) {
  Services& services = inter.services();
  Ranges ranges(services, inter.size() + inter.peers().size(), 0);
  const Entries all = exchange_entries(inter, coll::Kind::merge, ranges.entry(0, is_high ? 1 : 0));

  const Group* groups[] = {&inter.group(), &inter.peers()};
  std::span<const Entry> sides[] = {all.local, all.remote};
  const int difference = sides[0].front().key - sides[1].front().key;
  if (difference > 0 ||
      (difference == 0 && precedes(services, groups[1]->process(0), groups[0]->process(0)))) {
    std::swap(groups[0], groups[1]);
    std::swap(sides[0], sides[1]);
  }
  std::vector<Entry> entries(sides[0].begin(), sides[0].end());
  entries.insert(entries.end(), sides[1].begin(), sides[1].end());
  Ref<Comm> merged = draft(services, std::move(ranges), union_of(*groups[0], *groups[1]), nullptr);
  introduce(*merged, entries, {});
  return merged;
}

}  // namespace tagline::construct

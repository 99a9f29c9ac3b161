#include "runtime/construct/draft.hpp"

#include <algorithm>
#include "runtime/comm/group_wire.hpp"

namespace tagline::construct {
namespace {

PeerBases bases_in(std::span<const Entry> entries, ContextPosition Entry::* field) {
  const ContextPosition first = entries.front().*field;
  if (std::ranges::count(entries, first, field) == std::ssize(entries))
    return PeerBases(static_cast<std::uint32_t>(first));
  RankRuns bases;
  for (const Entry& entry : entries) bases.append(static_cast<int>(entry.*field));
  return PeerBases(bases);
}

}  // namespace

Ranges::Ranges(Services& services, int local_ranks, int remote_ranks)
    : own(services.reserve_contexts(remote_ranks > 0 ? remote_ranks : local_ranks)) {
  if (remote_ranks > 0) local.emplace(services.reserve_contexts(local_ranks));
}

Ranges::Ranges(const Comm& comm)
    : Ranges(comm.services(), comm.size(), comm.is_inter() ? comm.peers().size() : 0) {}

Entry Ranges::entry(int color, int key) const {
  return {own.position(), local ? local->position() : 0, color, key};
}

Ref<Comm> draft(Services& services, Ranges ranges, Ref<const Group> group,
                Ref<const Group> remote) {
  const PeerBases unknown(0);
  if (!ranges.local) return make<Comm>(services, std::move(group), std::move(ranges.own), unknown);
  auto local = make<Comm>(services, std::move(group), std::move(*ranges.local), unknown);
  return make<Comm>(std::move(local), std::move(remote), std::move(ranges.own), unknown);
}

void introduce(Comm& comm, std::span<const Entry> local, std::span<const Entry> remote) {
  const ProcessId leader = comm.group().process(0);
  comm.learn_bases(bases_in(comm.is_inter() ? remote : local, &Entry::position),
                   is_second_group(comm)
                       ? CommIdentity{comm.peers().process(0), remote.front().position}
                       : CommIdentity{leader, local.front().position});
  keep_in_step(comm.services(), local, comm.own_range());
  if (!comm.is_inter()) return;
  comm.local().learn_bases(bases_in(local, &Entry::local_position),
                           {leader, local.front().local_position});
  keep_in_step(comm.services(), remote, comm.own_range());
}

void keep_in_step(Services& services, std::span<const Entry> entries, const ContextRange& own) {
  ContextPosition furthest = 0;
  for (const Entry& entry : entries) {
    furthest = std::max({furthest, entry.position, entry.local_position});
  }
  services.contexts.skip_past(furthest, own.rank_mask());
}

}  // namespace tagline::construct

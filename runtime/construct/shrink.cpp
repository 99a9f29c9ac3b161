#include "runtime/construct/shrink.hpp"

#include <set>

#include "runtime/construct/draft.hpp"
#include "runtime/failure/agree.hpp"

namespace tagline::construct {
namespace {

struct Survivors {
  Ref<const Group> group;
  std::vector<Entry> entries;
};

Survivors survivors_of(const Group& group, const std::vector<failure::Reservation>& reservations,
                       const std::vector<Loss>& deaths) {
  std::set<int> ends{group.size()};
  for (const Loss& death : deaths) ends.insert(group.rank_of(death.dead));
  ends.erase(Group::no_rank);

  RankRuns ranks;
  int first = 0;
  for (const int end : ends) {
    if (first < end) ranks.append({first, 1, end - first});
    first = end + 1;
  }
  if (ranks.all().empty())
    fail(ErrorClass::proc_failed, "every process of the remote group has died");

  // If all have reserved the same, one entry stands for them.
  Survivors survivors{group.select(ranks)};
  auto held = reservations.begin();
  for (int rank = 0; rank < group.size() && (reservations.size() > 1 || survivors.entries.empty());
       ++rank) {
    while (std::next(held) != reservations.end() && std::next(held)->first <= rank) ++held;
    if (!ends.contains(rank)) survivors.entries.push_back({held->position, held->local_position});
  }
  return survivors;
}

}  // namespace

PendingCopy start_shrink(Comm& comm) {
  Ranges ranges(comm);
  const Entry own = ranges.entry();
  const Ref<Comm> shrunk = draft(comm.services(), std::move(ranges), &comm.group(),
                                 comm.is_inter() ? &comm.peers() : nullptr);
  const auto conclude = [shrunk](const failure::Agreed& agreed) {
    const Survivors local = survivors_of(shrunk->group(), agreed.local, agreed.deaths);
    const Survivors remote = shrunk->is_inter()
                                 ? survivors_of(shrunk->peers(), agreed.remote, agreed.deaths)
                                 : Survivors();
    shrunk->narrow_to(local.group, remote.group);
    introduce(*shrunk, local.entries, remote.entries);
  };
  return {shrunk,
          failure::start_agreement(comm, 0, {0, own.position, own.local_position}, conclude)};
}

}  // namespace tagline::construct

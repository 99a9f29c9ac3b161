#include "runtime/construct/split.hpp"

#include <algorithm>

#include "runtime/base/error.hpp"

namespace tagline::construct {
namespace {

struct Part {
  Ref<const Group> group;
  std::vector<Entry> entries;
};

Part choose(const Group& whole, std::span<const Entry> entries, Split::Choice belongs) {
  std::vector<int> ranks;
  for (int rank = 0; rank < std::ssize(entries); ++rank) {
    const int color = entries[rank].color;
    if (color != no_color && belongs(whole.process(rank), color)) ranks.push_back(rank);
  }
  std::sort(ranks.begin(), ranks.end(), [&](int left, int right) {
    return std::pair(entries[left].key, left) < std::pair(entries[right].key, right);
  });
  Part part;
  std::vector<ProcessId> members;
  for (const int rank : ranks) {
    members.push_back(whole.process(rank));
    part.entries.push_back(entries[rank]);
  }
  part.group = whole.derive(std::move(members));
  return part;
}

}  // namespace

Split::Split(Comm& comm, int color, int key)
    : comm_(comm),
      ranges_(comm),
      entries_(exchange_entries(comm, coll::Kind::split, ranges_.entry(color, key))) {
  keep_in_step(comm.services(), entries_.local, ranges_.own);
}

int Split::count(Choice belongs) const {
  return choose(comm_.group(), entries_.local, belongs).group->size();
}

Ref<Comm> Split::form(Choice belongs) {
  const Part local = choose(comm_.group(), entries_.local, belongs);
  if (local.group->rank() == Group::no_rank) return nullptr;
  const Part remote = comm_.is_inter() ? choose(comm_.peers(), entries_.remote, belongs) : Part();
  if (comm_.is_inter() && remote.entries.empty()) return nullptr;
  Ref<Comm> part = draft(comm_.services(), std::move(ranges_), local.group, remote.group);
  introduce(*part, local.entries, remote.entries);
  return part;
}

Ref<Comm> split(Comm& comm, int color, int key) {
  return Split(comm, color, key).form([&](ProcessId, int other) { return other == color; });
}

Ref<Comm> restrict_to(Comm& comm, const Group& group) {
  require_subgroup(comm, group);
  if (group.rank() == Group::no_rank) return split(comm, no_color, 0);
  // Disjoint groups have different first members.
  return split(comm, comm.is_inter() ? 0 : comm.group().rank_of(group.process(0)), group.rank());
}

void require_subgroup(const Comm& comm, const Group& group) {
  for (int rank = 0; rank < group.size(); ++rank) {
    if (comm.group().rank_of(group.process(rank)) == Group::no_rank) {
      fail(ErrorClass::group, "rank ", rank, " of the group is not in ", comm.label());
    }
  }
}

}  // namespace tagline::construct

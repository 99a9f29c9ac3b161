// The ranks' bases climb a binomial tree as keyed messages, since no rank knows another's context
// yet, and come back down it as messages of the new communicator. In the tree, rank r is
// responsible for the ranks from r up to r plus its lowest set bit.
#include "runtime/construct/from_group.hpp"

#include <algorithm>

#include "runtime/base/wire.hpp"
#include "runtime/coll/parcel.hpp"
#include "runtime/comm/group_wire.hpp"
#include "runtime/comm/keyed_messages.hpp"
#include "runtime/construct/split.hpp"

namespace tagline::construct {
namespace {

int parent_of(int rank) { return rank & (rank - 1); }

std::vector<int> children_of(int rank, int size) {
  std::vector<int> children;
  for (std::int64_t step = 1; step < size - rank && (rank & step) == 0; step *= 2) {
    children.push_back(rank + static_cast<int>(step));
  }
  return children;
}

// Of a subtree's ranks. Equal bases take one run.
struct Reservations {
  void add(std::string_view bytes) {
    furthest = std::max(furthest, take<ContextPosition>(bytes));
    if (const auto theirs = take<ContextPosition>(bytes); bases.all().empty()) first = theirs;
    while (!bytes.empty()) bases.append(take<RankRun>(bytes));
  }
  std::string bytes() const {
    std::string all = serialize(furthest, first);
    for (const RankRun& run : bases.all()) all += bytes_of(run);
    return all;
  }

  ContextPosition furthest = 0;
  ContextPosition first = 0;
  RankRuns bases;
};

std::string climb(const Comm& comm, std::string_view occasion) {
  Services& services = comm.services();
  const Group& group = comm.group();
  const std::string key =
      text("group ", occasion.size(), " ", occasion, group_key(services, group));
  Reservations subtree{comm.own_range().position(), comm.own_range().position()};
  subtree.bases.append(static_cast<int>(comm.own_range().base()));
  for (const int child : children_of(comm.rank(), comm.size())) {
    // It sets the connection up meanwhile, and fails for a process that left without starting MPI.
    comm.transport().active_messages.send(group.process(child), AmType::wake_up, {});
    const DescribedBy what([&](Needs& needs) {
      needs.items.push_back(
          {text("waiting for rank ", child, " of the group"), {group.process(child)}});
    });
    subtree.add(await_keyed(comm, text(key, bytes_of(child)), what));
  }
  if (comm.rank() != 0) {
    send_keyed(services, group.process(parent_of(comm.rank())), text(key, bytes_of(comm.rank())),
               subtree.bytes());
  }
  return subtree.bytes();
}

// Only rank 0's `bytes` matter.
Task descend(coll::Exchange& x, std::string bytes) {
  if (x.rank() != 0) {
    bytes.clear();
    co_await coll::receive_parcel(x, bytes, parent_of(x.rank()));
  }
  Reservations all;
  all.add(bytes);
  x.comm().learn_bases(PeerBases(all.bases), {x.comm().group().process(0), all.first});
  x.comm().services().contexts.skip_past(all.furthest, x.comm().own_range().rank_mask());
  const std::vector<int> children = children_of(x.rank(), x.size());
  for (const int child : children) coll::send_parcel(x, bytes, child);
  co_await x.finished();
}

}  // namespace

Ref<Comm> from_group(Services& services, const Group& group, std::string_view occasion,
                     const Comm* parent) {
  if (parent) parent->require_unrevoked();
  Ref<Comm> comm = draft(services, Ranges(services, group.size(), 0), &group, nullptr);
  comm->revoked_with = parent;
  std::string gathered = climb(*comm, occasion);
  coll::Exchange x(*comm, coll::Kind::create);
  x.run(descend(x, std::move(gathered)));
  comm->revoked_with = nullptr;
  return comm;
}

Ref<Comm> from_subgroup(Comm& parent, const Group& group, int tag) {
  require_subgroup(parent, group);
  if (group.rank() == Group::no_rank) return nullptr;
  // No other communicator of the group's first member has the same base there.
  const std::uint32_t base = parent.base_of(parent.group().rank_of(group.process(0)));
  return from_group(parent.services(), group, text("subgroup ", base, " ", tag), &parent);
}

}  // namespace tagline::construct

// The entries climb a binomial tree as keyed messages, since no rank knows another's context yet,
// and come back down it as messages of the new communicator. In the tree, rank r is responsible for
// the ranks from r up to r plus its lowest set bit.
#include "runtime/construct/from_group.hpp"

#include "runtime/base/wire.hpp"
#include "runtime/coll/exchange.hpp"
#include "runtime/comm/group_wire.hpp"
#include "runtime/comm/keyed_messages.hpp"
#include "runtime/construct/split.hpp"
#include "runtime/datatype/record_buffer.hpp"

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

// Gives the entries of this rank's subtree.
std::string climb(const Comm& comm, const Entry& own, std::string_view occasion) {
  Services& services = comm.services();
  const Group& group = comm.group();
  const std::string key =
      text("group ", occasion.size(), " ", occasion, group_key(services, group));
  std::string entries(bytes_of(own));
  for (const int child : children_of(comm.rank(), comm.size())) {
    // It sets the connection up meanwhile, and fails for a process that left without starting MPI.
    comm.transport().active_messages.send(group.process(child), AmType::wake_up, {});
    const DescribedBy what([&](Needs& needs) {
      needs.items.push_back(
          {text("waiting for rank ", child, " of the group"), {group.process(child)}});
    });
    entries += await_keyed(services, text(key, bytes_of(child)), what);
  }
  if (comm.rank() != 0) {
    send_keyed(services, group.process(parent_of(comm.rank())), text(key, bytes_of(comm.rank())),
               entries);
  }
  return entries;
}

Task descend(coll::Exchange& x, std::span<Entry> entries) {
  if (x.rank() != 0) x.receive(records_buffer(entries), parent_of(x.rank()));
  co_await x.finished();
  introduce(x.comm(), entries, {});
  const std::vector<int> children = children_of(x.rank(), x.size());
  for (const int child : children) x.send(records_buffer(entries), child);
  co_await x.finished();
}

}  // namespace

Ref<Comm> from_group(Services& services, const Group& group, std::string_view occasion) {
  Ranges ranges(services, group.size(), 0);
  const Entry own = ranges.entry();
  Ref<Comm> comm = draft(services, std::move(ranges), &group, nullptr);
  const std::string gathered = climb(*comm, own, occasion);
  std::vector<Entry> entries(group.size());
  if (group.rank() == 0) {
    std::string_view rest = gathered;
    for (Entry& entry : entries) entry = take<Entry>(rest);
  }
  coll::Exchange x(*comm, coll::Kind::create);
  x.run(descend(x, entries));
  return comm;
}

Ref<Comm> from_subgroup(Comm& parent, const Group& group, int tag) {
  require_subgroup(parent, group);
  if (group.rank() == Group::no_rank) return nullptr;
  // No other communicator of the group's first member has the same base there.
  const std::uint32_t base = parent.base_of(parent.group().rank_of(group.process(0)));
  return from_group(parent.services(), group, text("subgroup ", base, " ", tag));
}

}  // namespace tagline::construct

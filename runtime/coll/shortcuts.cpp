// Short blocking calls within a host. Each writes into its cell what the call in on_host.hpp would.
#include "runtime/coll/collectives.hpp"
#include "runtime/coll/on_host.hpp"
#include "runtime/coll/reduction_tree.hpp"
#include "runtime/coll/shortcut.hpp"

namespace tagline::coll {
namespace {

using Call = Segment::Call;
using Shortcut = Segment::Shortcut;

// Whether an operation can work on them, and on the operand in a cell.
bool are_plain_vectors(const Buffer& mine, const Buffer& result) {
  return mine.type->is_predefined() && mine.type->is_dense() && result.type->is_dense();
}

void keep_own(const Buffer& data, const Buffer& room) {
  if (data.base != room.base || data.type != room.type) copy(data, room);
}

}  // namespace

bool try_barrier(Comm& comm) {
  Segment* segment = State::idle_segment(comm);
  return segment && segment->try_shortcut(Kind::barrier, comm.collective_sequence, nothing());
}

bool try_allreduce(Comm& comm, const Buffer& mine, const Buffer& result, const Reducer& reducer) {
  Segment* segment = State::idle_segment(comm);
  if (!segment || !are_plain_vectors(mine, result) ||
      !segment->try_shortcut(Kind::allreduce, comm.collective_sequence, mine))
    return false;
  const auto operand = [&](int rank) -> const void* {
    return rank == comm.rank() ? mine.base : segment->brought_by(rank);
  };
  comm.size() == 2 ? reducer.combine(operand(0), operand(1), result.base, mine.count)
                   : combine_ranks(comm.size(), operand, result, reducer);
  return true;
}

bool try_broadcast(Comm& comm, const Buffer& data, int root) {
  const Shortcut call(comm, Kind::broadcast, root, data.bytes());
  if (!call.is_open()) return false;
  const bool is_root = root == comm.rank();
  if (is_root) pack(data, 0, call.data_of(root), data.bytes());
  if (!call.meets(is_root ? Call::nobody : root)) return false;
  if (!is_root) unpack(data, 0, call.data_of(root), data.bytes());
  return call.finish();
}

bool try_gather(Comm& comm, Kind kind, const Buffer& mine, const Blocks& all, int root) {
  const bool is_root = root == comm.rank();
  const Shortcut call(comm, kind, root, is_root ? 0 : mine.bytes());
  if (mine.bytes() > Segment::cell_bytes || !call.is_open()) return false;
  if (!is_root) {
    pack(mine, 0, call.data_of(comm.rank()), mine.bytes());
    return call.meets(Call::nobody) && call.finish();
  }
  if (mine.bytes() != all[root].bytes() || !call.meets(Call::everyone, /*lengths_may_differ=*/true))
    return false;
  for (int rank = 0; rank < comm.size(); ++rank) {
    if (rank == root) continue;
    const Buffer room = all[rank];
    if (call.length_of(rank) != room.bytes()) return false;
    unpack(room, 0, call.data_of(rank), room.bytes());
  }
  keep_own(mine, all[root]);
  return call.finish();
}

bool try_scatter(Comm& comm, Kind kind, const Blocks& all, const Buffer& mine, int root) {
  using on_host::Entry;
  if (mine.bytes() > Segment::cell_bytes) return false;
  if (root != comm.rank()) {
    const Shortcut call(comm, kind, root, 0);
    if (!call.is_open() || !call.meets(root, /*lengths_may_differ=*/true)) return false;
    const Entry entry = reinterpret_cast<const Entry*>(call.data_of(root))[comm.rank()];
    if (entry.length != mine.bytes()) return false;
    unpack(mine, 0, call.data_of(root) + entry.offset, entry.length);
    return call.finish();
  }
  if (!State::idle_segment(comm) || mine.bytes() != all[root].bytes()) return false;
  auto offset = static_cast<std::int32_t>(comm.size() * sizeof(Entry));
  const Shortcut call(comm, kind, root, offset + all.bytes(comm.size()) - mine.bytes());
  if (!call.is_open()) return false;
  for (int rank = 0; rank < comm.size(); ++rank) {
    if (rank == root) continue;
    const Buffer block = all[rank];
    const auto length = static_cast<std::int32_t>(block.bytes());
    reinterpret_cast<Entry*>(call.data_of(root))[rank] = {offset, length};
    pack(block, 0, call.data_of(root) + offset, length);
    offset += length;
  }
  keep_own(all[root], mine);
  return call.meets(Call::nobody) && call.finish();
}

bool try_reduce(Comm& comm, const Buffer& mine, const Buffer& result, const Reducer& reducer,
                int root) {
  const Shortcut call(comm, Kind::reduce, root, mine.bytes());
  if (!call.is_open() || call.has_tiers() || !are_plain_vectors(mine, result)) return false;
  if (root != comm.rank()) {
    pack(mine, 0, call.data_of(comm.rank()), mine.bytes());
    return call.meets(Call::nobody) && call.finish();
  }
  if (!call.meets(Call::everyone)) return false;
  const auto operand = [&](int rank) -> const void* {
    return rank == root ? mine.base : call.data_of(rank);
  };
  combine_ranks(comm.size(), operand, result, reducer);
  return call.finish();
}

bool try_scan(Comm& comm, Kind kind, const Buffer& mine, const Buffer& result,
              const Reducer& reducer) {
  const Shortcut call(comm, kind, no_root, mine.bytes());
  if (!call.is_open() || !are_plain_vectors(mine, result) || mine.count == 0) return false;
  const int own = comm.rank();
  if (own + 1 < comm.size()) pack(mine, 0, call.data_of(own), mine.bytes());
  if (!call.meets(Call::lower_ranks)) return false;
  const auto operand = [&](int rank) -> const void* {
    return rank == own ? mine.base : call.data_of(rank);
  };
  if (own > 0) {
    combine_prefix(own, kind == Kind::exscan, operand, result, reducer);
  } else if (kind == Kind::scan) {
    keep_own(mine, result);
  }
  return call.finish();
}

}  // namespace tagline::coll

// The collectives in a segment whose ranks cannot tell each other's lengths. Each rank packs what
// it sends into one payload, and announces how long that is. A rank with too much for a payload
// announces that instead, and so tells its readers to go the long way.
#include <limits>

#include "runtime/coll/messages.hpp"
#include "runtime/coll/on_host.hpp"
#include "runtime/coll/segment.hpp"
#include "runtime/coll/selection.hpp"

namespace tagline::coll::on_host {
namespace {

using Call = Segment::Call;
constexpr std::int64_t too_long = std::numeric_limits<std::int64_t>::max();

// Longer blocks begin at a cache line: a long copy to a misaligned place is several times as slow.
constexpr std::int32_t longest_unaligned = 2048;
constexpr std::int32_t line = 64;

// The list lies in the cell if it fits, so that a reader need not wait for one line to find the
// next.
Entry* entries_of(const Exchange& x, const Call& call, int rank, std::byte* payload) {
  const bool fits = x.size() * sizeof(Entry) <= Segment::cell_bytes;
  return reinterpret_cast<Entry*>(fits ? call.cell_data(rank) : payload);
}

void write_blocks(const Exchange& x, const Call& call, const Blocks& out, std::byte* payload) {
  auto offset = static_cast<std::int32_t>(x.size() * sizeof(Entry));
  call.for_each(Call::everyone, [&](int rank) {
    const auto length = static_cast<std::int32_t>(out[rank].bytes());
    if (length > longest_unaligned) offset = (offset + line - 1) & -line;
    entries_of(x, call, x.rank(), payload)[rank] = {offset, length};
    call.writer().write(out[rank], 0, payload + offset, length);
    offset += length;
  });
}

void read_block(Exchange& x, const Call& call, int rank, bool is_personal, const Buffer& room) {
  // The root of a gather cannot tell the other ranks, so it takes each block the way it comes.
  if (call.length_of(rank) == too_long) return x.expect(room, rank);
  std::byte* payload = call.data_of(rank);
  const Entry entry = is_personal ? entries_of(x, call, rank, payload)[x.rank()]
                                  : Entry{0, static_cast<std::int32_t>(call.length_of(rank))};
  if (entry.length != room.bytes()) return x.note_disagreement(entry.length, room.bytes());
  unpack(room, 0, payload + entry.offset, entry.length);
}

Task by_messages(Exchange& x, const Blocks& out, const Blocks& in, bool is_personal, int root) {
  if (root == no_root && is_personal) return messages::alltoall_pairwise(x, out, in);
  if (root == no_root) return messages::allgather(x, out[0], in);
  if (is_personal) return messages::scatter_directly(x, out, in[0], root);
  return messages::gather_directly(x, out[0], in, root);
}

Task by_segment(Exchange& x, Segment& segment, Blocks out, Blocks in, bool is_personal, int root) {
  const bool writes = root == no_root || (root == x.rank()) == is_personal;
  const bool gathers = !writes && !is_personal;
  const int source = root == no_root || gathers ? Call::everyone : writes ? Call::nobody : root;
  std::int64_t bytes = writes ? out[x.rank()].bytes() : 0;
  if (writes && is_personal) {
    bytes = out.bytes(x.size()) - bytes;
    bytes += bytes / longest_unaligned * line + x.size() * std::int64_t{sizeof(Entry)};
  }
  // On a shared core, a root and its readers cannot copy at the same time, as messages let them.
  const bool takes_turns = root != no_root && x.comm().progress().is_crowded();
  const Choice choice = takes_turns ? Choice::crowded_varying : Choice::shared_varying;
  bool is_too_long = writes && (bytes > segment.buffer_bytes() || is_long(x, choice, bytes));
  {
    Call call(x, segment, is_too_long ? 0 : bytes);
    call.need_area(0);
    co_await call.met();
    if (writes && !is_too_long) {
      std::byte* payload = call.area(x.rank(), 0);
      is_personal ? write_blocks(x, call, out, payload)
                  : call.writer().write(out[0], 0, payload, bytes);
    }
    call.announce(is_too_long ? too_long : bytes, 0);
    call.need_announced(source);
    co_await call.met();
    if (!call.agrees_with(source, /*lengths_may_differ=*/true)) co_return;
    call.for_each(gathers ? Call::nobody : source,
                  [&](int rank) { is_too_long |= call.length_of(rank) == too_long; });
    if (!is_too_long) {
      call.for_each(source, [&](int rank) { read_block(x, call, rank, is_personal, in[rank]); });
      if (root == no_root || root == x.rank()) x.keep(out[x.rank()], in[x.rank()]);
    }
  }
  if (is_too_long && root == no_root && x.size() <= most_ranks_in_long_exchange) {
    co_await exchange_long(x, segment, out, in, is_personal);
  } else if (is_too_long) {
    co_await by_messages(x, out, in, is_personal, root);
  }
  if (gathers) co_await x.finished();
}

}  // namespace

Task deliver(Exchange& x, Segment* segment, const Blocks& out, const Blocks& in, bool is_personal,
             int root) {
  if (segment) return by_segment(x, *segment, out, in, is_personal, root);
  if (root == no_root && is_personal) return messages::alltoallv(x, out, in);
  if (root != no_root && x.size() > few_ranks) {
    return is_personal ? messages::scatter_in_bundles(x, out, in[0], root)
                       : messages::gather_in_bundles(x, out[0], in, root);
  }
  if (x.kind() == Kind::gather) return messages::gather(x, out[0], in, root);
  if (x.kind() == Kind::scatter) return messages::scatter(x, out, in[0], root);
  return by_messages(x, out, in, is_personal, root);
}

}  // namespace tagline::coll::on_host

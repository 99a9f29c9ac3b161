// The collectives that only move data. It crosses the segment packed, so the ranks' types may
// differ.
#include "runtime/coll/on_host.hpp"

#include <algorithm>

#include "runtime/coll/messages.hpp"
#include "runtime/coll/pipeline.hpp"
#include "runtime/coll/selection.hpp"

namespace tagline::coll::on_host {
namespace {

using Call = Segment::Call;

// Cuts blocks of one length into steps.
struct Copying : Plan {
  Copying(std::int64_t block, std::int64_t each_step) : stride(each_step) {
    length = bytes = block;
    steps = steps_for(block, stride);
  }
  std::int64_t bytes_in(std::int64_t step) const {
    return std::min(stride, length - step * stride);
  }
  void put(const Call& call, const Buffer& from, std::int64_t step, std::byte* area) const {
    call.writer().write(from, step * stride, area, bytes_in(step));
  }
  void get(const Buffer& to, std::int64_t step, const std::byte* area) const {
    unpack(to, step * stride, area, bytes_in(step));
  }

  std::int64_t stride;
};

struct Broadcast : Copying {
  Broadcast(const Exchange& x, const Segment& segment, const Buffer& buffer, int from)
      : Copying(buffer.bytes(), segment.step_bytes()), data(buffer), root(from) {
    writes = x.rank() == root;
    source = writes ? Call::nobody : root;
  }
  void write(const Call& call, std::int64_t step) const {
    put(call, data, step, call.area(root, step));
  }
  void read(const Call& call, std::int64_t step) const { get(data, step, call.area(root, step)); }

  Buffer data;
  int root;
};

// What allgather and alltoall share: a block comes from every rank.
struct Receiving : Copying {
  Receiving(Exchange& exchange, const Buffer& kept, const Blocks& blocks, std::int64_t each_step)
      : Copying(kept.bytes(), each_step), x(exchange), own(kept), in(blocks) {
    if (length != in[0].bytes()) x.note_disagreement(length, in[0].bytes());
  }
  void meanwhile() const { x.keep(own, in[x.rank()]); }

  Exchange& x;
  Buffer own;
  Blocks in;
};

struct Allgather : Receiving {
  Allgather(Exchange& exchange, const Segment& segment, const Buffer& mine, const Blocks& all)
      : Receiving(exchange, mine, all, segment.step_bytes()) {}
  void write(const Call& call, std::int64_t step) const {
    put(call, own, step, call.area(x.rank(), step));
  }
  void read(const Call& call, std::int64_t step) const {
    for (int i = 1; i < x.size(); ++i) get(in[x.ahead(i)], step, call.area(x.ahead(i), step));
  }
};

struct Alltoall : Receiving {
  Alltoall(Exchange& exchange, const Segment& segment, const Blocks& leaving,
           const Blocks& arriving)
      : Receiving(exchange, leaving[exchange.rank()], arriving, segment.piece_bytes()),
        out(leaving) {
    bytes = length * x.size();
  }
  // Two ranks trade their pieces with each use, so that each writes to the cache lines that it read
  // last, which its core still holds.
  std::byte* piece(const Call& call, std::int64_t step, int from, int to) const {
    if (call.is_odd_use(step, steps)) std::swap(from, to);
    return call.area(from, step) + to * std::min(stride, length);
  }
  void write(const Call& call, std::int64_t step) const {
    for (int i = 1; i < x.size(); ++i) {
      pack(out[x.ahead(i)], step * stride, piece(call, step, x.rank(), x.ahead(i)), bytes_in(step));
    }
  }
  void read(const Call& call, std::int64_t step) const {
    for (int i = 1; i < x.size(); ++i) {
      get(in[x.behind(i)], step, piece(call, step, x.behind(i), x.rank()));
    }
  }

  Blocks out;
};

bool is_long_exchange(const Exchange& x, const Blocks& in) {
  return x.size() <= most_ranks_in_long_exchange &&
         is_long(x, Choice::shared_exchange, in[0].bytes());
}

}  // namespace

Task barrier(Exchange& x, Segment* segment) {
  if (segment && !segment->tiers.empty())
    return reduce_in_tiers(x, *segment, nothing(), nothing(), Reducer(), no_root);
  return segment ? follow<Agreement>(x, *segment, 0) : messages::barrier(x);
}

Task broadcast(Exchange& x, Segment* segment, const Buffer& data, int root) {
  if (!segment) return messages::broadcast(x, data, root);
  return follow<Broadcast>(x, *segment, data, root);
}

Task allgather(Exchange& x, Segment* segment, const Buffer& mine, const Blocks& all) {
  if (!segment || !all.are_equal())
    return deliver(x, segment, Blocks::repeating(mine), all, false, no_root);
  if (is_long_exchange(x, all))
    return exchange_long(x, *segment, Blocks::repeating(mine), all, false);
  return follow<Allgather>(x, *segment, mine, all);
}

Task alltoall(Exchange& x, Segment* segment, const Blocks& out, const Blocks& in) {
  if (!segment) return messages::alltoall(x, out, in);
  if (is_long_exchange(x, in)) return exchange_long(x, *segment, out, in, true);
  return follow<Alltoall>(x, *segment, out, in);
}

}  // namespace tagline::coll::on_host

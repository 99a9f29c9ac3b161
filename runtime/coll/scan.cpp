#include "runtime/coll/collectives.hpp"
#include "runtime/coll/scratch.hpp"

namespace tagline::coll {
namespace {

// After round k, `running` covers this rank and the 2^k - 1 before it. `before`, if there is one,
// covers the same ranks but this one.
Task scan_by_doubling(Exchange& x, Buffer running, const Buffer* before, Reducer reducer) {
  const Scratch room(running.count, *running.type);
  for (int step = 1; step < x.size(); step *= 2) {
    const Buffer& theirs = before && step == 1 ? *before : room.buffer();
    if (step < x.size() - x.rank()) x.relay(running, x.rank() + step);
    if (step <= x.rank()) x.expect(theirs, x.rank() - step);
    co_await x.finished();
    if (step > x.rank() || x.has_failed()) continue;
    reducer(theirs.base, running.base, running.count);
    if (before && step > 1) reducer(theirs.base, before->base, running.count);
  }
}

}  // namespace

Task scan(Exchange& x, Buffer mine, Buffer result, Reducer reducer) {
  x.keep(mine, result);
  co_await scan_by_doubling(x, result, nullptr, reducer);
}

Task exscan(Exchange& x, Buffer mine, Buffer result, Reducer reducer) {
  const Scratch running(mine.count, *mine.type);
  copy(mine, running.buffer());
  co_await scan_by_doubling(x, running.buffer(), &result, reducer);
}

}  // namespace tagline::coll

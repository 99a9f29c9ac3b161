#include "runtime/coll/messages.hpp"
#include "runtime/coll/scratch.hpp"

namespace tagline::coll::messages {

// Recursive doubling. After round k, `running` covers this rank and the 2^k - 1 before it. The
// result of an exclusive scan covers the same ranks but this one.
Task scan(Exchange& x, Buffer mine, Buffer result, Reducer reducer, bool is_exclusive) {
  // The last rank sends nothing, and the first hears nothing.
  const bool has_running = !is_exclusive || x.rank() + 1 < x.size();
  const Scratch own(is_exclusive && has_running ? mine.count : 0, *mine.type);
  const Scratch room(x.rank() > 0 ? mine.count : 0, *mine.type);
  const Buffer running = is_exclusive ? own.buffer() : result;
  if (has_running) x.keep(mine, running);
  for (int step = 1; step < x.size(); step *= 2) {
    const Buffer theirs = is_exclusive && step == 1 ? result : room.buffer();
    if (step < x.size() - x.rank()) x.relay(running, x.rank() + step);
    if (step <= x.rank()) x.expect(theirs, x.rank() - step);
    co_await x.finished();
    if (step > x.rank() || x.has_failed()) continue;
    if (has_running) reducer(theirs.base, running.base, mine.count);
    if (is_exclusive && step > 1) reducer(theirs.base, result.base, mine.count);
  }
}

}  // namespace tagline::coll::messages

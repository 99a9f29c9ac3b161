// The collective algorithms. Each is one coroutine, which serves the blocking, nonblocking and
// persistent forms alike. Arguments are taken by value, because the call may return first.
#pragma once

#include "runtime/coll/exchange.hpp"
#include "runtime/datatype/reduction.hpp"

namespace tagline::coll {

Task barrier(Exchange& x);
Task broadcast(Exchange& x, Buffer data, int root);
// In place if both buffers have the same base.
Task allreduce(Exchange& x, Buffer mine, Buffer result, Reducer reduce);
// `all` holds size() equal blocks, and this rank's block is already in it.
Task allgather(Exchange& x, Buffer all);

}  // namespace tagline::coll

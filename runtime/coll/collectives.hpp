// The collectives. Each function chooses an algorithm and gives it as a task, which serves the
// blocking, nonblocking and persistent forms alike. Several may follow each other on one Exchange.
//
// All but the scans work on intercommunicators too, as the standard defines. A call is in place if
// this rank's data already lies where the result goes: pass that same buffer as both.
#pragma once

#include "runtime/coll/blocks.hpp"
#include "runtime/coll/exchange.hpp"
#include "runtime/datatype/reduction.hpp"

namespace tagline::coll {

Task barrier(Exchange& x);
Task broadcast(Exchange& x, const Buffer& data, int root);

// `all` matters only at the root. Here, in the scans and in an alltoall of listed blocks, the
// exchange's kind must name the call.
Task gather(Exchange& x, const Buffer& mine, const Blocks& all, int root);
Task scatter(Exchange& x, const Blocks& all, const Buffer& mine, int root);

// These take equal blocks on every rank, or listed blocks on every rank.
Task allgather(Exchange& x, const Buffer& mine, const Blocks& all);
Task alltoall(Exchange& x, const Blocks& out, const Blocks& in);
// `all` holds size() equal blocks, and this rank's block is already in it.
Task allgather(Exchange& x, Buffer all);

// `result` matters only at the root.
Task reduce(Exchange& x, const Buffer& mine, const Buffer& result, const Reducer& reducer,
            int root);
Task allreduce(Exchange& x, const Buffer& mine, const Buffer& result, const Reducer& reducer);
// `mine` has a block for each rank of the group, and they follow each other without gaps.
Task reduce_scatter(Exchange& x, const Blocks& mine, const Buffer& result, const Reducer& reducer);
Task scan(Exchange& x, const Buffer& mine, const Buffer& result, const Reducer& reducer);

// Shortcuts for short blocking calls within a host, where even setting up a task would
// show. Unless they give true, the call has yet to be made.
bool try_barrier(Comm& comm);
bool try_allreduce(Comm& comm, const Buffer& mine, const Buffer& result, const Reducer& reducer);
bool try_broadcast(Comm& comm, const Buffer& data, int root);
bool try_gather(Comm& comm, Kind kind, const Buffer& mine, const Blocks& all, int root);
bool try_scatter(Comm& comm, Kind kind, const Blocks& all, const Buffer& mine, int root);
bool try_reduce(Comm& comm, const Buffer& mine, const Buffer& result, const Reducer& reducer,
                int root);
bool try_scan(Comm& comm, Kind kind, const Buffer& mine, const Buffer& result,
              const Reducer& reducer);

// With the communicator's topology. An allgather passes Blocks::repeating().
Task neighbor_alltoall(Exchange& x, Blocks out, Blocks in);

}  // namespace tagline::coll

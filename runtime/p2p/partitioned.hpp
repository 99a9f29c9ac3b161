// Partitioned communication (MPI 5.0, chapter 4).
//
// Each side sends the other one keyed message when its request is made, and the keyed messages of a
// communicator, peer and tag pair the requests in that order. The receiver names a context of its
// own, and the sender the size of its partitions. Each of the sender's partitions is then one
// message in that context, with its number as the tag.
#pragma once

#include <span>

#include "runtime/p2p/parts.hpp"

namespace tagline::p2p {

struct Partitions {
  Buffer all;
  int count;
};

// Requests that have not been started. The peer may be null_process.
Ref<Request> make_partitioned_send(Comm& comm, const Partitions& data, int destination, int tag);
Ref<Request> make_partitioned_receive(Comm& comm, const Partitions& room, int source, int tag);

// These throw for a request of another kind.
void mark_ready(Request& send, int first_partition, int last_partition);
bool has_arrived(Request& receive, int partition);

}  // namespace tagline::p2p

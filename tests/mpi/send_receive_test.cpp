#include "tests/mpi/harness.hpp"

namespace {

using Blocking = int (*)(const void*, int, MPI_Datatype, int, int, MPI_Comm);
using Starting = int (*)(const void*, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request*);

struct AttachedBuffer {
  explicit AttachedBuffer(int bytes) : memory(bytes) { MPI_Buffer_attach(memory.data(), bytes); }
  ~AttachedBuffer() {
    void* address = nullptr;
    int bytes = 0;
    MPI_Buffer_detach(&address, &bytes);
  }
  Bytes memory;
};

// Passes a message of every length around the ring. The receive is posted first, for ready mode.
template <class Send>
void check_ring(const Ranks& ranks, Send send) {
  const AttachedBuffer buffer(8 << 20);
  for (const int length : protocol_lengths) {
    Bytes in(length + 1);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Status status;
    OK(MPI_Irecv(in.data(), length + 1, MPI_BYTE, ranks.previous, 7, MPI_COMM_WORLD, &request));
    OK(MPI_Barrier(MPI_COMM_WORLD));
    send(pattern(length, ranks.rank));
    OK(MPI_Wait(&request, &status));
    REQUIRE(status.MPI_SOURCE == ranks.previous);
    REQUIRE(status.MPI_TAG == 7);
    REQUIRE(count_in(status) == length);
    in.pop_back();
    REQUIRE((in == pattern(length, ranks.previous)));
  }
}

}  // namespace

MPI_TEST("blocking sends deliver every length in every mode") {
  for (const Blocking send : {MPI_Send, MPI_Ssend, MPI_Rsend, MPI_Bsend}) {
    check_ring(*this, [&](const Bytes& out) {
      OK(send(out.data(), length_of(out), MPI_BYTE, next, 7, MPI_COMM_WORLD));
    });
  }
}

MPI_TEST("nonblocking sends deliver every length in every mode") {
  for (const Starting start : {MPI_Isend, MPI_Issend, MPI_Irsend, MPI_Ibsend}) {
    check_ring(*this, [&](const Bytes& out) {
      MPI_Request request = MPI_REQUEST_NULL;
      OK(start(out.data(), length_of(out), MPI_BYTE, next, 7, MPI_COMM_WORLD, &request));
      OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
      REQUIRE(request == MPI_REQUEST_NULL);
    });
  }
}

MPI_TEST("persistent requests send what the buffer holds at each start") {
  const AttachedBuffer buffer(4096);
  for (const Starting prepare : {MPI_Send_init, MPI_Ssend_init, MPI_Rsend_init, MPI_Bsend_init}) {
    int out = 0;
    int in = 0;
    MPI_Request requests[2];
    OK(MPI_Recv_init(&in, 1, MPI_INT, previous, 1, MPI_COMM_WORLD, &requests[0]));
    OK(prepare(&out, 1, MPI_INT, next, 1, MPI_COMM_WORLD, &requests[1]));
    for (int round = 0; round < 3; ++round) {
      out = 10 * rank + round;
      OK(MPI_Start(&requests[0]));
      OK(MPI_Barrier(MPI_COMM_WORLD));
      OK(MPI_Startall(1, &requests[1]));
      OK(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
      REQUIRE(in == 10 * previous + round);
    }
    for (MPI_Request& request : requests) OK(MPI_Request_free(&request));
  }
}

MPI_TEST("a synchronous send is not complete before its receive starts") {
  int value = 5;
  int is_complete = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Issend(&rank, 1, MPI_INT, next, 0, MPI_COMM_WORLD, &request));
  OK(MPI_Probe(previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  OK(MPI_Barrier(MPI_COMM_WORLD));
  OK(MPI_Test(&request, &is_complete, MPI_STATUS_IGNORE));
  REQUIRE(is_complete == 0);
  OK(MPI_Barrier(MPI_COMM_WORLD));
  OK(MPI_Recv(&value, 1, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  REQUIRE(value == previous);
}

NONPORTABLE_TEST("a send of 64 KiB does not wait for its receive") {
  const Bytes out = pattern(65536, rank);
  Bytes in(out.size());
  OK(MPI_Send(out.data(), length_of(out), MPI_BYTE, next, 0, MPI_COMM_WORLD));
  OK(MPI_Recv(in.data(), length_of(in), MPI_BYTE, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  REQUIRE((in == pattern(65536, previous)));
}

MPI_TEST("wildcards see each sender's messages in order, up to the largest tag") {
  constexpr int tags[] = {0, INT32_MAX, 524288};
  SendsAhead ahead;
  for (const int tag : tags) ahead.send(&rank, 1, MPI_INT, 0, tag, MPI_COMM_WORLD);
  std::vector<int> seen(size);
  for (int i = 0; rank == 0 && i < 3 * size; ++i) {
    int sender = -1;
    MPI_Status status;
    OK(MPI_Recv(&sender, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status));
    REQUIRE(status.MPI_SOURCE == sender);
    REQUIRE(status.MPI_TAG == tags[seen[sender]++]);
  }
}

MPI_TEST("communicators do not see each other's messages") {
  const int on_self = 1;
  const int on_world = 2;
  int in = 0;
  MPI_Status status;
  SendsAhead ahead;
  ahead.send(&on_self, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
  ahead.send(&on_world, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
  OK(MPI_Recv(&in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status));
  REQUIRE(in == on_world);
  OK(MPI_Recv(&in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_SELF, &status));
  REQUIRE(in == on_self);
  REQUIRE(status.MPI_SOURCE == 0);
}

MPI_TEST("the Sendrecv family shifts every length around the ring") {
  for (const int n : protocol_lengths) {
    const Bytes out = pattern(n, rank);
    Bytes results[] = {Bytes(n), Bytes(n), out, out};
    MPI_Status statuses[4];
    MPI_Request requests[2];
    OK(MPI_Sendrecv(out.data(), n, MPI_BYTE, next, 1, results[0].data(), n, MPI_BYTE, previous, 1,
                    MPI_COMM_WORLD, &statuses[0]));
    OK(MPI_Sendrecv_replace(results[2].data(), n, MPI_BYTE, next, 2, previous, 2, MPI_COMM_WORLD,
                            &statuses[1]));
    OK(MPI_Isendrecv(out.data(), n, MPI_BYTE, next, 3, results[1].data(), n, MPI_BYTE, previous, 3,
                     MPI_COMM_WORLD, &requests[0]));
    OK(MPI_Isendrecv_replace(results[3].data(), n, MPI_BYTE, next, 4, previous, 4, MPI_COMM_WORLD,
                             &requests[1]));
    OK(MPI_Waitall(2, requests, &statuses[2]));
    for (int i = 0; i < 4; ++i) {
      REQUIRE((results[i] == pattern(n, previous)));
      REQUIRE(statuses[i].MPI_SOURCE == previous);
      REQUIRE(statuses[i].MPI_TAG == i + 1);
      REQUIRE(count_in(statuses[i]) == n);
    }
  }
}

MPI_TEST("a receive from MPI_PROC_NULL has its own status in every form") {
  int value = 3;
  MPI_Request requests[4];
  MPI_Status statuses[7];
  MPI_Message message = MPI_MESSAGE_NULL;
  OK(MPI_Send(&value, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD));
  OK(MPI_Irecv(&value, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[0]));
  OK(MPI_Recv_init(&value, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[1]));
  OK(MPI_Start(&requests[1]));
  OK(MPI_Isendrecv_replace(&value, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_PROC_NULL, 0, MPI_COMM_WORLD,
                           &requests[2]));
  OK(MPI_Mprobe(MPI_PROC_NULL, 0, MPI_COMM_WORLD, &message, &statuses[4]));
  REQUIRE(message == MPI_MESSAGE_NO_PROC);
  OK(MPI_Imrecv(&value, 1, MPI_INT, &message, &requests[3]));
  OK(MPI_Waitall(4, requests, statuses));
  OK(MPI_Recv(&value, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &statuses[5]));
  OK(MPI_Probe(MPI_PROC_NULL, 0, MPI_COMM_WORLD, &statuses[6]));
  for (const MPI_Status& status : statuses) {
    REQUIRE(status.MPI_SOURCE == MPI_PROC_NULL);
    REQUIRE(status.MPI_TAG == MPI_ANY_TAG);
    REQUIRE(count_in(status) == 0);
  }
  REQUIRE(value == 3);
  OK(MPI_Request_free(&requests[1]));
}

MPI_TEST("a buffered send is limited by the attached buffer, which a flush empties") {
  const Bytes out = pattern(1 << 20, rank);
  Bytes in(out.size());
  const auto send = [&] {
    return MPI_Bsend(out.data(), 1 << 20, MPI_BYTE, next, 0, MPI_COMM_WORLD);
  };
  REQUIRE(send() == MPI_ERR_BUFFER);
  const AttachedBuffer buffer((1 << 20) + MPI_BSEND_OVERHEAD);
  for (int round = 0; round < 2; ++round) {
    MPI_Request flush = MPI_REQUEST_NULL;
    OK(send());
    REQUIRE(send() == MPI_ERR_BUFFER);
    OK(MPI_Buffer_iflush(&flush));
    OK(MPI_Barrier(MPI_COMM_WORLD));
    OK(MPI_Recv(in.data(), 1 << 20, MPI_BYTE, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    OK(MPI_Wait(&flush, MPI_STATUS_IGNORE));
    OK(MPI_Barrier(MPI_COMM_WORLD));
    REQUIRE((in == pattern(1 << 20, previous)));
  }
}

MPI_TEST("a communicator's automatic buffer takes any amount") {
  const Bytes out = pattern(1 << 20, 1);
  Bytes in(out.size());
  OK(MPI_Comm_attach_buffer(MPI_COMM_SELF, MPI_BUFFER_AUTOMATIC, 0));
  for (int i = 0; i < 3; ++i) OK(MPI_Bsend(out.data(), 1 << 20, MPI_BYTE, 0, 0, MPI_COMM_SELF));
  for (int i = 0; i < 3; ++i) {
    OK(MPI_Recv(in.data(), 1 << 20, MPI_BYTE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE));
  }
  void* address = nullptr;
  int bytes = -1;
  OK(MPI_Comm_detach_buffer(MPI_COMM_SELF, &address, &bytes));
  REQUIRE(address == MPI_BUFFER_AUTOMATIC);
  REQUIRE((in == out));
}

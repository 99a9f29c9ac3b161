// The request of a nonblocking receive. It is in a header so that MPI_Irecv builds it in place.
#pragma once

#include "runtime/p2p/parts.hpp"

namespace tagline::p2p {

// It needs nothing of the buffer once it has begun: a stream keeps its own type alive.
class ReceiveRequest : public Request, private Transfer {
 public:
  ReceiveRequest(Comm& comm, int source, int tag) : Request(&comm), source_(source), tag_(tag) {}

  void receive_into(const Buffer& room) {
    mark_pending();
    if (rarely(source_ == null_process)) return complete();
    comm().transport().receiver.receive(comm().pattern_from(source_, tag_), room, *this);
  }
  void receive_into(const Buffer& room, Arrival claimed) {
    mark_pending();
    comm().transport().receiver.receive(claimed, room, *this);
  }

  void cancel() final;
  void collect(Status& status) final;
  void describe(Needs& needs) const final;

 private:
  Comm& comm() const { return *static_cast<Comm*>(owner()); }
  void completed() noexcept final;

  int source_;
  int tag_;
};

}  // namespace tagline::p2p

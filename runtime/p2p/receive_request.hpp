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
    post_receive(comm(), source_, tag_, room, *this);
  }
  void receive_into(const Buffer& room, Arrival claimed) {
    mark_pending();
    failure::receive(comm(), claimed, room, *this);
  }

  void cancel() final;
  void collect(Status& status) final;
  void describe(Needs& needs) const final;
  std::optional<Loss> hindrance() const final;

 private:
  Comm& comm() const { return *static_cast<Comm*>(owner()); }
  void completed() noexcept final;
  bool outlasts_senders() const final { return true; }

  int source_;
  int tag_;
};

}  // namespace tagline::p2p

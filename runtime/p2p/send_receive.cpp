#include "runtime/p2p/send_receive.hpp"

#include "runtime/datatype/snapshot.hpp"
#include "runtime/p2p/blocking.hpp"
#include "runtime/p2p/receive.hpp"
#include "runtime/p2p/send.hpp"

namespace tagline::p2p {
namespace {

// Makes `out` name a copy of its data, which the caller keeps, if the receive would overwrite it.
Snapshot separate(const Comm& comm, Outgoing& out, Buffers buffers) {
  if (buffers == Buffers::separate || out.destination == null_process) return {};
  Snapshot copy(out.data, comm.transport().worker.tuning().piece_bytes());
  out.data = copy.buffer();
  return copy;
}

class SendReceiveRequest final : public Request {
 public:
  SendReceiveRequest(Comm& comm, const Outgoing& out, Delivery delivery, const Incoming& in,
                     Buffers buffers)
      : Request(&comm),
        comm_(comm),
        out_(out),
        delivery_(delivery),
        in_(in),
        copy_(separate(comm, out_, buffers)) {}

  void cancel() override { comm_.transport().receiver.cancel(receiving_); }

  void collect(Status& status) override {
    status = null_process_status;
    if (in_.source != null_process) conclude_receive(comm_, receiving_, status);
    if (send_failure_) std::rethrow_exception(send_failure_);
    sending_.conclude();
  }

  void describe(Needs& needs) const override {
    if (!sending_.is_over) needs.items.push_back(need_of_send(comm_, out_.destination, out_.tag));
    if (receiving_.is_over) return;
    needs.items.push_back(need_of_receive(comm_, in_.source, in_.tag));
    needs.items.back().is_cancellable = true;
  }

 private:
  struct Half final : Transfer {
    explicit Half(SendReceiveRequest& request) : whole(request) {}
    void completed() noexcept override {
      is_over = true;
      if (whole.sending_.is_over && whole.receiving_.is_over) whole.complete();
    }

    SendReceiveRequest& whole;
    bool is_over = false;
  };

  void begin() override {
    if (in_.source == null_process) {
      receiving_.completed();
    } else {
      post_receive(comm_, in_.source, in_.tag, in_.room, receiving_);
    }
    if (out_.destination == null_process && !comm_.end_of_all()) return sending_.completed();
    try {
      post_send(comm_, out_, delivery_, sending_);
    } catch (...) {
      // UCX may be writing into the receive, so the request has to stay until that is over.
      send_failure_ = std::current_exception();
      cancel();
      sending_.completed();
    }
  }

  Comm& comm_;
  Outgoing out_;
  Delivery delivery_;
  Incoming in_;
  Snapshot copy_;
  Half sending_{*this};
  Half receiving_{*this};
  std::exception_ptr send_failure_;
};

}  // namespace

void send_receive(Comm& comm, Outgoing out, Delivery delivery, const Incoming& in, Buffers buffers,
                  Status& status) {
  if (in.source == null_process) {
    status = null_process_status;
    return send(comm, out, delivery);
  }
  // An eager send waits for no receive, so it can be over before the buffer is overwritten.
  if (buffers != Buffers::separate && delivery == Delivery::standard && out.data.is_contiguous() &&
      out.data.bytes() < rendezvous_bytes && comm.transport().worker.tuning().is_surely_eager()) {
    send(comm, out, delivery);
    return receive(comm, in, status);
  }
  const Snapshot copy = separate(comm, out, buffers);
  BlockingReceive receiving(comm, in.source, in.tag);
  post_receive(comm, in.source, in.tag, in.room, receiving);
  // A send whose callback or driver fails still takes place, so its peer goes on and needs the
  // receive.
  const bool fails_late = out.data.type->is_custom() || out.data.type->is_on_gpu();
  try {
    send(comm, out, delivery);
  } catch (...) {
    if (!fails_late || is_loss(current_error())) comm.transport().receiver.cancel(receiving);
    receiving.wait();
    throw;
  }
  receiving.finish(status);
}

Ref<Request> start_send_receive(Comm& comm, const Outgoing& out, Delivery delivery,
                                const Incoming& in, Buffers buffers) {
  auto request = make<SendReceiveRequest>(comm, out, delivery, in, buffers);
  request->start();
  return request;
}

}  // namespace tagline::p2p

#include "runtime/p2p/send.hpp"

#include "runtime/p2p/blocking.hpp"

namespace tagline::p2p {
namespace {

void post(const Comm& comm, const Outgoing& message, Delivery delivery, Transfer& transfer) {
  comm.transport().send(comm.peers().process(message.destination),
                        comm.envelope_to(message.destination, message.tag), message.data, delivery,
                        transfer);
}

class SendRequest final : public Request, private Transfer {
 public:
  SendRequest(Comm& comm, const Outgoing& message, Delivery delivery)
      : Request(&comm), message_(message), type_(message.data.type), delivery_(delivery) {}

  void adopt(UnfinishedSend send) {
    mark_pending();
    comm().transport().watch(send, *this);
  }

  void collect(Status& /*status*/) override { conclude(); }
  void describe(Needs& needs) const override {
    needs.items.push_back(need_of_send(comm(), message_.destination, message_.tag));
  }

 private:
  Comm& comm() const { return *static_cast<Comm*>(owner()); }

  void begin() override {
    if (message_.destination == null_process) return complete();
    post(comm(), message_, delivery_, *this);
  }
  void completed() noexcept override { complete(is_concluded()); }

  Outgoing message_;
  Ref<const Datatype> type_;
  Delivery delivery_;
};

}  // namespace

Ref<Request> make_send(Comm& comm, const Outgoing& message, Delivery delivery) {
  return make<SendRequest>(comm, message, delivery);
}

void detail::send_slowly(Comm& comm, const Outgoing& message, Delivery delivery) {
  if (message.destination == null_process) return;
  BlockingSend transfer(comm, message.destination, message.tag);
  post(comm, message, delivery, transfer);
  transfer.wait();
  transfer.conclude();
}

void detail::finish_send(Comm& comm, int destination, int tag, UnfinishedSend send) {
  BlockingSend transfer(comm, destination, tag);
  comm.transport().watch(send, transfer);
  transfer.wait();
  transfer.conclude();
}

Ref<Request> detail::adopt_send(Comm& comm, int destination, int tag, UnfinishedSend send) {
  auto request = make<SendRequest>(comm, Outgoing{byte_buffer(nullptr, 0), destination, tag},
                                   Delivery::standard);
  request->adopt(send);
  return request;
}

}  // namespace tagline::p2p

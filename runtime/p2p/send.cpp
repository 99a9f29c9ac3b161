#include "runtime/p2p/send.hpp"

#include "runtime/p2p/blocking.hpp"

namespace tagline::p2p {
namespace {

class SendRequest : public Request, protected CancellableSend {
 public:
  SendRequest(Comm& comm, int destination, int tag)
      : Request(&comm), destination_(destination), tag_(tag) {}

  void adopt(Attach attach) {
    mark_pending();
    attach(*this);
    enrol();
  }

  void cancel() final { comm().transport().sender.cancellations().cancel(*this); }
  void collect(Status& status) final {
    status.cancelled = outcome() == Outcome::cancelled;
    conclude();
  }
  void describe(Needs& needs) const final {
    needs.items.push_back(need_of_send(comm(), destination_, tag_));
    needs.items.back().is_cancellable = true;
  }

 protected:
  Comm& comm() const { return *static_cast<Comm*>(owner()); }
  void enrol() {
    if (!is_pending()) return;
    comm().transport().sender.cancellations().enrol(*this, comm().peers().process(destination_),
                                                    comm().envelope_to(destination_, tag_));
  }

  int destination_;
  int tag_;

 private:
  void ended() noexcept final { complete(is_concluded()); }
};

class PersistentSend final : public SendRequest {
 public:
  PersistentSend(Comm& comm, const Outgoing& message, Delivery delivery)
      : SendRequest(comm, message.destination, message.tag),
        data_(message.data),
        type_(data_.type),
        delivery_(delivery) {}

 private:
  void begin() override {
    if (destination_ == null_process && !comm().end_of_all()) return complete();
    post_send<Transfer&>(comm(), {data_, destination_, tag_}, delivery_, *this);
    enrol();
  }

  Buffer data_;
  Ref<const Datatype> type_;
  Delivery delivery_;
};

}  // namespace

Ref<Request> make_send(Comm& comm, const Outgoing& message, Delivery delivery) {
  return make<PersistentSend>(comm, message, delivery);
}

void detail::finish_send(Comm& comm, int destination, int tag, Attach attach) {
  BlockingSend transfer(comm, destination, tag);
  attach(transfer);
  transfer.wait();
  transfer.conclude();
}

Ref<Request> detail::adopt_send(Comm& comm, int destination, int tag, Attach attach) {
  auto request = make<SendRequest>(comm, destination, tag);
  request->adopt(attach);
  return request;
}

}  // namespace tagline::p2p

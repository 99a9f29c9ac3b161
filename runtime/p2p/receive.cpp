#include "runtime/p2p/receive.hpp"

namespace tagline::p2p {
namespace {

class PersistentReceive final : public ReceiveRequest {
 public:
  PersistentReceive(Comm& comm, const Incoming& message)
      : ReceiveRequest(comm, message.source, message.tag), room_(message.room), type_(room_.type) {}

 private:
  void begin() override { receive_into(room_); }

  Buffer room_;
  Ref<const Datatype> type_;
};

}  // namespace

Ref<Request> make_receive(Comm& comm, const Incoming& message) {
  return make<PersistentReceive>(comm, message);
}

Ref<Request> start_receive(Message& message, const Buffer& room) {
  const Status probed = status_of(*message.comm, message.arrival);
  auto request = make<ReceiveRequest>(*message.comm, probed.source, probed.tag);
  request->receive_into(room, message.arrival);
  return request;
}

void ReceiveRequest::cancel() { comm().transport().receiver.cancel_soon(*this, *this); }

void ReceiveRequest::collect(Status& status) {
  if (source_ == null_process) {
    status = null_process_status;
    comm().require_unrevoked();
  } else {
    conclude_receive(comm(), *this, status);
  }
}

void ReceiveRequest::describe(Needs& needs) const {
  needs.items.push_back(need_of_receive(comm(), source_, tag_));
  needs.items.back().is_cancellable = true;
}

std::optional<Loss> ReceiveRequest::hindrance() const {
  const Damage* damage = comm().damage();
  return source_ == any_source && damage && !damage->end_of_all &&
                 !comm().transport().receiver.has_cancellations()
             ? damage->first_unacknowledged()
             : std::nullopt;
}

void ReceiveRequest::completed() noexcept { complete(is_concluded()); }

}  // namespace tagline::p2p

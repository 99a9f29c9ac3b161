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

template <Arrival (Receiver::*look)(Pattern)>
Arrival find(Comm& comm, int source, int tag, Probing probing) {
  const Pattern pattern = comm.pattern_from(source, tag);
  Receiver& receiver = comm.transport().receiver;
  Arrival arrival;
  // Field by field: copied whole, the result would be loaded before its parts had been stored.
  const auto found = [&] {
    const auto [handle, envelope, bytes] = (receiver.*look)(pattern);
    arrival.handle = handle;
    arrival.envelope = envelope;
    arrival.bytes = bytes;
    return handle != nullptr;
  };
  if (probing == Probing::nonblocking) {
    comm.progress().test(found);
  } else {
    const DescribedBy what(
        [&](Needs& needs) { needs.items.push_back(need_of_receive(comm, source, tag)); });
    comm.progress().wait(what, found);
  }
  return arrival;
}

}  // namespace

Ref<Request> make_receive(Comm& comm, const Incoming& message) {
  return make<PersistentReceive>(comm, message);
}

std::optional<Status> probe(Comm& comm, int source, int tag, Probing probing) {
  const Arrival arrival = find<&Receiver::peek>(comm, source, tag, probing);
  if (!arrival) return std::nullopt;
  return status_of(comm, arrival);
}

[[gnu::flatten]] Ref<Message> claim(Comm& comm, int source, int tag, Probing probing) {
  const Arrival arrival = find<&Receiver::claim>(comm, source, tag, probing);
  return arrival ? make<Message>(comm, arrival) : nullptr;
}

Ref<Request> start_receive(Message& message, const Buffer& room) {
  const Status probed = status_of(*message.comm, message.arrival);
  auto request = make<ReceiveRequest>(*message.comm, probed.source, probed.tag);
  request->receive_into(room, message.arrival);
  return request;
}

}  // namespace tagline::p2p

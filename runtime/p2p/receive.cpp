#include "runtime/p2p/receive.hpp"

#include "runtime/p2p/blocking.hpp"

namespace tagline::p2p {
namespace {

class ReceiveRequest final : public Request, private Transfer {
 public:
  ReceiveRequest(Comm& comm, const Incoming& message)
      : Request(&comm), message_(message), type_(message.room.type) {}

  void start_matching() {
    mark_pending();
    begin();
  }
  void start_claimed(Arrival claimed) {
    mark_pending();
    comm().transport().receive(claimed, message_.room, *this);
  }

  void cancel() override { comm().transport().cancel(*this); }
  void collect(Status& status) override {
    if (message_.source == null_process) {
      status = null_process_status;
    } else {
      conclude_receive(comm(), *this, status);
    }
  }
  void describe(Needs& needs) const override {
    needs.items.push_back(need_of_receive(comm(), message_.source, message_.tag));
  }

 private:
  Comm& comm() const { return *static_cast<Comm*>(owner()); }

  void begin() override {
    if (message_.source == null_process) return complete();
    comm().transport().receive(comm().pattern_from(message_.source, message_.tag), message_.room,
                               *this);
  }
  void completed() noexcept override { complete(); }

  Incoming message_;
  Ref<const Datatype> type_;
};

template <Arrival (Transport::*look)(Pattern)>
Arrival find(Comm& comm, int source, int tag, Probing probing) {
  const Pattern pattern = comm.pattern_from(source, tag);
  Transport& transport = comm.transport();
  Arrival arrival;
  const auto found = [&] { return static_cast<bool>(arrival = (transport.*look)(pattern)); };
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

void receive(Comm& comm, const Incoming& message, Status& status) {
  if (message.source == null_process) {
    status = null_process_status;
    return;
  }
  BlockingReceive transfer(comm, message.source, message.tag);
  comm.transport().receive(comm.pattern_from(message.source, message.tag), message.room, transfer);
  transfer.finish(status);
}

Ref<Request> make_receive(Comm& comm, const Incoming& message) {
  return make<ReceiveRequest>(comm, message);
}

Ref<Request> start_receive(Comm& comm, const Incoming& message) {
  auto request = make<ReceiveRequest>(comm, message);
  request->start_matching();
  return request;
}

std::optional<Status> probe(Comm& comm, int source, int tag, Probing probing) {
  const Arrival arrival = find<&Transport::peek>(comm, source, tag, probing);
  if (!arrival) return std::nullopt;
  return status_of(comm, arrival);
}

Ref<Message> claim(Comm& comm, int source, int tag, Probing probing) {
  const Arrival arrival = find<&Transport::claim>(comm, source, tag, probing);
  return arrival ? make<Message>(comm, arrival) : nullptr;
}

void receive(Message& message, const Buffer& room, Status& status, FunctionRef<void()> taken) {
  const Ref<Comm> comm = message.comm;
  const Status probed = status_of(*comm, message.arrival);
  BlockingReceive transfer(*comm, probed.source, probed.tag);
  comm->transport().receive(message.arrival, room, transfer);
  taken();
  transfer.finish(status);
}

Ref<Request> start_receive(Message& message, const Buffer& room) {
  const Status probed = status_of(*message.comm, message.arrival);
  auto request = make<ReceiveRequest>(*message.comm, Incoming{room, probed.source, probed.tag});
  request->start_claimed(message.arrival);
  return request;
}

}  // namespace tagline::p2p

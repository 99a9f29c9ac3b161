#include "runtime/coll/exchange.hpp"

#include "runtime/base/text.hpp"

namespace tagline::coll {
namespace {

// bits 30..8: the turn | bit 7: persistent | bits 6..0: the kind
int take_tag(Comm& comm, Kind kind, Lifetime lifetime) {
  const bool is_persistent = lifetime == Lifetime::persistent;
  const std::uint32_t turn = is_persistent ? comm.persistent_turn++ : comm.collective_turn++;
  const std::uint32_t tag =
      turn << 8 | (is_persistent ? 128 : 0) | static_cast<std::uint32_t>(kind);
  return static_cast<int>(tag & Envelope::tag_mask);
}

}  // namespace

class Exchange::Part final : public Transfer, public Pooled {
 public:
  Part(Exchange& of, int with) : exchange(&of), peer(with) {}

  Exchange* exchange;  // Null once an exception has ended the exchange early.
  Part* next = nullptr;
  int peer;
  bool is_over = false;

 private:
  void completed() noexcept override {
    if (!exchange) return delete this;
    is_over = true;
    if (--exchange->unfinished_ == 0 && exchange->waiter_.task) {
      exchange->comm_.progress().schedule(exchange->waiter_);
    }
  }
};

Exchange::Exchange(Comm& comm, Kind kind, Lifetime lifetime)
    : comm_(comm), tag_(take_tag(comm, kind, lifetime)) {}

Exchange::~Exchange() {
  while (parts_) {
    Part* part = std::exchange(parts_, parts_->next);
    if (part->is_over) {
      delete part;
    } else {
      part->exchange = nullptr;
      comm_.transport().cancel(*part);
    }
  }
}

template <class Start>
void Exchange::post(int peer, Start start) {
  auto part = std::make_unique<Part>(*this, peer);
  ++unfinished_;
  try {
    start(*part);
  } catch (...) {
    --unfinished_;
    throw;
  }
  part->next = parts_;
  parts_ = part.release();
}

void Exchange::send(const Buffer& data, int peer) {
  Transport& transport = comm_.transport();
  const ProcessId to = comm_.peers().process(peer);
  const Envelope envelope = comm_.envelope_to(peer, tag_, Traffic::internal);
  if (!data.is_contiguous() || !transport.can_send_now(to, data.bytes())) {
    post(peer, [&](Part& part) { transport.send(to, envelope, data, Delivery::standard, part); });
  } else if (const auto send = transport.send_now(to, envelope, data.start(), data.bytes())) {
    post(peer, [&](Part& part) { transport.watch(send, part); });
  }
}

void Exchange::receive(const Buffer& room, int peer) {
  post(peer, [&](Part& part) {
    comm_.transport().receive(comm_.pattern_from(peer, tag_, Traffic::internal), room, part);
  });
}

void Exchange::end_round() {
  waiter_.task = nullptr;
  while (parts_) {
    const std::unique_ptr<Part> part(std::exchange(parts_, parts_->next));
    try {
      part->conclude();
    } catch (...) {
      if (!failure_) failure_ = std::current_exception();
    }
  }
}

void Exchange::describe(Needs& needs) const {
  for (const Part* part = parts_; part; part = part->next) {
    if (part->is_over) continue;
    needs.items.push_back({text("on ", comm_.label(), ", waiting for rank ", part->peer),
                           {comm_.peers().process(part->peer)}});
  }
}

}  // namespace tagline::coll

#include "runtime/coll/exchange.hpp"

#include "runtime/base/text.hpp"
#include "runtime/failure/losses.hpp"

namespace tagline::coll {

const char* name_of(Kind kind) {
  static constexpr const char* names[] = {
#define KIND(name, words) words,
#include "runtime/coll/kinds.def"
#undef KIND
  };
  static_assert(std::size(names) <= 64, "a kind has six bits of the tag");
  return names[static_cast<std::size_t>(kind)];
}

class Exchange::Part final : public Transfer, public Pooled {
 public:
  Part(Exchange& of, int with) : exchange(&of), comm(of.comm()), peer(with) {}

  Exchange* exchange;  // Null once an exception has ended the exchange early.
  const Comm& comm;
  Part* next = nullptr;
  std::int64_t expected = -1;  // The length that a receive must have, if any.
  int peer;
  bool is_receive = false;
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

// bits 30..9: the sequence number | bits 8..7: lifetime | bit 6: within an intercommunicator |
// bits 5..0: kind
int Exchange::tag() const {
  const std::uint32_t bits = sequence_ << 9 | static_cast<std::uint32_t>(lifetime_) << 7 |
                             (view_.comm != &comm_ ? 64 : 0) | static_cast<std::uint32_t>(kind_);
  return static_cast<int>(bits & Envelope::tag_mask);
}

void Exchange::abandon_parts() noexcept {
  while (parts_) {
    Part* part = std::exchange(parts_, parts_->next);
    if (part->is_over) {
      delete part;
    } else {
      part->exchange = nullptr;
      comm_.transport().receiver.cancel(*part);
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

// `room` is null for a send.
void Exchange::post_damaged(const Buffer* room, int rank) {
  post(rank, [&](Part& part) {
    part.is_receive = room != nullptr;
    if (const auto loss = comm_.end_of_collectives()) return part.lose(*loss);
    failure::receive(comm(), rank, comm().pattern_from(rank, tag(), Traffic::internal), *room,
                     part);
  });
}

void Exchange::send(const Buffer& data, int peer) {
  const int rank = rank_in_comm(peer);
  if (is_lost()) return post_damaged(nullptr, rank);
  comm_.transport().sender.send(comm().peers().process(rank),
                                comm().envelope_to(rank, tag(), Traffic::internal), data,
                                Delivery::standard, [&](Attach attach) { post(rank, attach); });
}

void Exchange::receive(const Buffer& room, int peer) {
  const int rank = rank_in_comm(peer);
  if (rarely(comm_.damage())) return post_damaged(&room, rank);
  post(rank, [&](Part& part) {
    part.is_receive = true;
    comm_.transport().receiver.receive(comm().pattern_from(rank, tag(), Traffic::internal), room,
                                       part);
  });
}

void Exchange::expect(const Buffer& room, int peer) {
  receive(room, peer);
  parts_->expected = room.bytes();
}

void Exchange::relay(const Buffer& data, int peer) {
  static constexpr char filler[5] = {};
  send(failure_ ? byte_buffer(filler, data.bytes() == 3 ? 5 : 3) : data, peer);
}

void Exchange::keep(const Buffer& data, const Buffer& room) {
  if (data.bytes() != room.bytes()) return note_disagreement(data.bytes(), room.bytes());
  if (data.base != room.base || data.type != room.type) copy(data, room);
}

void Exchange::note_failure(ErrorClass error_class, std::string message) {
  if (!failure_) failure_ = std::make_exception_ptr(Error(error_class, std::move(message)));
}

void Exchange::note_disagreement(std::int64_t given, std::int64_t expected) {
  note_failure(ErrorClass::truncate, text("the ranks' counts and datatypes do not agree: ", given,
                                          " bytes came where ", expected, " were expected"));
}

void Exchange::end_round() {
  waiter_.task = nullptr;
  bool has_lost_part = false;
  while (parts_) {
    const std::unique_ptr<Part> part(std::exchange(parts_, parts_->next));
    if (rarely(part->outcome() == Outcome::lost)) {
      if (!is_lost()) comm_.take_damage().end_of_collectives = part->loss();
      has_lost_part = true;
      continue;
    }
    try {
      if (part->is_receive) received_length_ = part->length();
      part->conclude();
      if (part->expected > part->length()) note_disagreement(part->length(), part->expected);
    } catch (...) {
      if (!failure_) failure_ = std::current_exception();
    }
  }
  if (has_lost_part) stop();
}

void Exchange::stop() {
  failure_ = nullptr;
  while (parts_ && unfinished_ == 0) delete std::exchange(parts_, parts_->next);
  comm_.end_of_collectives().value_or(Loss::revocation()).raise();
}

Need Exchange::need_of(const Comm& comm, int rank) const {
  return {.what = text("on ", comm_.label(), ", waiting for rank ", rank),
          .providers = {comm.peers().process(rank)},
          .collective_on = &comm_,
          .sequence = reported_sequence(),
          .root = root_};
}

void Exchange::describe(Needs& needs) const {
  if (other_) other_->describe(needs);
  for (const Part* part = parts_; part; part = part->next) {
    if (!part->is_over) needs.items.push_back(need_of(part->comm, part->peer));
  }
}

}  // namespace tagline::coll

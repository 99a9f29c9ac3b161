// Ending sends that can never succeed.
#include <set>

#include "runtime/base/wire.hpp"
#include "runtime/transport/channel_rendezvous.hpp"
#include "runtime/transport/sender.hpp"
#include "runtime/transport/ucx/library.hpp"

namespace tagline {
namespace {

// Takes the place of a transfer, which is lost however the send ends.
class Recalled final : public Transfer, public Pooled {
 public:
  static void put_in_place_of(Transfer*& place, Loss loss) { place = new Recalled(*place, loss); }

 private:
  Recalled(Transfer& original, Loss loss) : original_(original), cause_(loss) {}

  void completed() noexcept override {
    original_.lose(cause_);
    delete this;
  }

  Transfer& original_;
  Loss cause_;
};

}  // namespace

Sender::Started Sender::failed(ProcessId to, int ucx_status) noexcept {
  Casualties& casualties = endpoints_.casualties();
  return {casualties.are_tolerated() ? casualties.park(to, ucx_status) : nullptr, ucx_status};
}

void Sender::refuse(ProcessId to, Transfer& transfer) {
  if (const auto death = endpoints_.casualties().death_of(to)) return transfer.lose(*death);
  attach(failed(to, UCS_ERR_UNREACHABLE), transfer);
}

// What UCX still has for the process stays there for good, since no room and no answer will come.
void Sender::abandon(Loss gone) {
  std::vector<Transfer*> transfers =
      credits_.withdraw_all([&](const Send& send) { return send.to == gone.dead; });
  for (Posted* next = activity_.posted.next; next != &activity_.posted;) {
    Posted& posted = *std::exchange(next, next->next);
    if (posted.destination != gone.dead) continue;
    if (posted.transfer) transfers.push_back(posted.transfer);
    posted.leave();
    --activity_.unfinished_sends;
    ucx.ucp_request_free(&posted);
  }
  std::erase_if(streams_, [&](const auto& one) {
    if (one->send.to != gone.dead) return false;
    transfers.push_back(one->waiter);
    --activity_.unfinished_sends;
    return true;
  });
  credits_.forget(gone.dead);
  cancellations_.abandon(gone.dead);
  for (Transfer* transfer : transfers) transfer->lose(gone);
}

void Sender::recall(FunctionRef<bool(ProcessId to, Envelope)> is_chosen, Loss loss) {
  const auto doom = [&](Transfer*& place) {
    const bool is_new = place && !dynamic_cast<Recalled*>(place);
    if (is_new) Recalled::put_in_place_of(place, loss);
    return is_new;
  };
  std::set<std::pair<ProcessId, std::uint64_t>> contexts;
  for (Posted* posted = activity_.posted.next; posted != &activity_.posted; posted = posted->next) {
    const Envelope envelope = posted->pattern.envelope;
    if (posted->destination == Posted::no_destination || !is_chosen(posted->destination, envelope))
      continue;
    auto* rendezvous = dynamic_cast<Rendezvous*>(posted->transfer);
    if (doom(rendezvous ? rendezvous->waiter : posted->transfer)) {
      contexts.emplace(posted->destination, envelope.bits & ~std::uint64_t{Envelope::tag_mask});
    }
  }
  for (const auto& one : streams_) {
    if (is_chosen(one->send.to, one->send.envelope)) doom(one->waiter);
  }
  for (const auto& [to, bits] : contexts) recall(to, {bits});
  const auto is_held = [&](const Send& send) { return is_chosen(send.to, send.envelope); };
  for (Transfer* transfer : credits_.withdraw_all(is_held)) transfer->lose(loss);
}

void Sender::recall(ProcessId to, Envelope envelope) try {
  port_.send(to, AmType::recall, bytes_of(Pattern{envelope, ~std::uint64_t{Envelope::tag_mask}}));
} catch (const Error&) {
  return;  // It has exited.
}

}  // namespace tagline

// Ending receives that can never succeed.
#include <algorithm>

#include "runtime/transport/receiver.hpp"
#include "runtime/transport/ucx/library.hpp"

namespace tagline {

// UCX says whether a receive is matched only by refusing to cancel it. If this is true, it has been
// taken out of UCX without ending.
bool Receiver::withdraw(Transfer& transfer) {
  void* request = std::exchange(transfer.ucx_request_, nullptr);  // As in the starting call.
  ucx.ucp_request_cancel(worker_, request);
  if (!transfer.is_complete_) {
    transfer.ucx_request_ = request;
    return false;
  }
  Posted::in(request).leave();
  ucx.ucp_request_free(request);
  return true;
}

// UCX tells it only at the end. But what it then shows the callback lies in the request from the
// match on, and a receive that is cancelled at once shows where.
Envelope Receiver::envelope_matched_by(const Transfer& transfer) {
  if (!match_offset_) {
    ucp_request_param_t parameters;
    describe_request(parameters, UCP_OP_ATTR_FLAG_NO_IMM_CMPL, &match_offset_);
    parameters.cb.recv = [](void* request, ucs_status_t, const ucp_tag_recv_info_t* message,
                            void* offset) {
      *static_cast<std::optional<std::ptrdiff_t>*>(offset) =
          reinterpret_cast<const char*>(message) - static_cast<char*>(request);
    };
    void* request = ucx.ucp_tag_recv_nbx(worker_, nullptr, 0, UINT64_MAX, UINT64_MAX, &parameters);
    if (!UCS_PTR_IS_PTR(request)) check_ucx(UCS_PTR_RAW_STATUS(request), "post a receive");
    ucx.ucp_request_cancel(worker_, request);
    ucx.ucp_request_free(request);
  }
  if (!match_offset_) fail(ErrorClass::intern, "UCX did not cancel a receive");
  return {
      reinterpret_cast<const ucp_tag_recv_info_t*>(displaced(transfer.ucx_request_, *match_offset_))
          ->sender_tag};
}

// A request that is freed calls nothing back.
void Receiver::abandon(Transfer& transfer, Loss loss) {
  Posted::in(transfer.ucx_request_).leave();
  ucx.ucp_request_free(transfer.ucx_request_);
  transfer.lose(loss);
}

// All unmatched receives leave UCX, and those that stay come back in their old order. Nothing can
// arrive in between.
void Receiver::review(Judge judge) {
  cancel_gathered();
  std::vector<std::pair<Transfer*, Pattern>> receives;
  for (const Posted* one = activity_.posted.previous; one != &activity_.posted;
       one = one->previous) {
    if (one->destination == Posted::no_destination)
      receives.emplace_back(one->transfer, one->pattern);
  }
  std::erase_if(receives, [&](const auto& receive) {
    Transfer& transfer = *receive.first;
    if (withdraw(transfer)) return false;
    if (const auto loss = judge(transfer, {envelope_matched_by(transfer)}, true))
      abandon(transfer, *loss);
    return true;
  });
  for (const auto& [transfer, pattern] : receives) {
    const auto loss = judge(*transfer, pattern, false);
    loss ? transfer->lose(*loss) : post(pattern, transfer->room_, *transfer);
  }
  for (const Casualties::Parked& parked : std::list(casualties_.parked())) {
    if (parked.peer != Casualties::some_sender) continue;
    if (const auto loss = judge(*parked.transfer, {parked.transfer->envelope_}, true))
      give_up(*parked.transfer, *loss, true);
  }
  ++activity_.changes;
}

void Receiver::give_up(Transfer& transfer, Loss loss, bool has_sender_died) {
  if (transfer.ucx_request_ ? withdraw(transfer)
                            : has_sender_died && casualties_.unpark(transfer)) {
    transfer.lose(loss);
  } else if (transfer.ucx_request_ && has_sender_died) {
    abandon(transfer, loss);
  }
}

}  // namespace tagline

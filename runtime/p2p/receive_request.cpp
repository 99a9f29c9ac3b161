#include "runtime/p2p/receive_request.hpp"

namespace tagline::p2p {

void ReceiveRequest::cancel() { comm().transport().receiver.cancel_soon(*this, *this); }

void ReceiveRequest::collect(Status& status) {
  if (source_ == null_process) {
    status = null_process_status;
  } else {
    conclude_receive(comm(), *this, status);
  }
}

void ReceiveRequest::describe(Needs& needs) const {
  needs.items.push_back(need_of_receive(comm(), source_, tag_));
  needs.items.back().is_cancellable = true;
}

void ReceiveRequest::completed() noexcept { complete(is_concluded()); }

}  // namespace tagline::p2p

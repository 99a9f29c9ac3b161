#include "runtime/transport/transfer.hpp"

#include "runtime/base/error.hpp"
#include "runtime/transport/ucx/library.hpp"

namespace tagline {

Outcome Transfer::outcome_of(int ucx_error) noexcept {
  return ucx_error == UCS_ERR_MESSAGE_TRUNCATED ? Outcome::truncated
         : ucx_error == UCS_ERR_CANCELED        ? Outcome::cancelled
                                                : Outcome::failed;
}

void Transfer::lose(Loss loss) noexcept {
  ucx_request_ = nullptr;
  outcome_ = Outcome::lost;
  loss_ = loss;
  length_ = 0;
  completed();
}

void Transfer::conclude_slowly() {
  const Ref<Stream> stream = std::move(stream_);
  if (outcome_ == Outcome::cancelled) return;
  if (outcome_ == Outcome::lost) loss_.raise();
  // A callback's error comes first, since it may be why the message had no room.
  if (stream) stream->finish();
  if (outcome_ == Outcome::truncated) {
    fail(ErrorClass::truncate, "a message of ", length_,
         " bytes does not fit the receive buffer of ", capacity_, " bytes");
  }
  check_ucx(static_cast<ucs_status_t>(ucx_status_), "transfer a message");
}

}  // namespace tagline

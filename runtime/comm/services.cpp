#include "runtime/comm/services.hpp"

#include "runtime/progress/progress.hpp"

namespace tagline {

ContextRange Services::reserve_contexts(int senders) {
  ContextRange range = contexts.reserve(senders);
  if (range.may_be_used()) {
    const Envelope ignored = Envelope::of(Traffic::internal, range.rank_mask(), Envelope::tag_mask);
    progress.transport().receiver.discard(
        {Envelope::of(Traffic::user, range.base(), 0), ~ignored.bits});
  }
  return range;
}

}  // namespace tagline

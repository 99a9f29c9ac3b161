#include "runtime/p2p/partitioned_request.hpp"

#include "runtime/base/wire.hpp"
#include "runtime/comm/keyed_messages.hpp"

namespace tagline::p2p {

void PartitionedRequest::cancel() {
  fail(ErrorClass::request, "a partitioned operation cannot be cancelled");
}

void PartitionedRequest::review() {
  const Ref<Request> kept = this;
  if (const auto loss = failure::loss_with(comm_, peer_); loss && is_pending()) give_up(*loss);
}

void PartitionedRequest::pair(Side side, std::string_view body) {
  comm_.damage_observers[this] = [this] { review(); };
  const auto key = [](Side writer, Envelope envelope) {
    return text("partitions ", bytes_of(writer), bytes_of(envelope));
  };
  send_keyed(comm_.services(), comm_.peers().process(peer_),
             key(side, comm_.envelope_to(peer_, tag_)), body);
  // A request that is freed unpaired still takes its keyed message, so that later ones get theirs.
  const Side other = side == Side::sender ? Side::receiver : Side::sender;
  expect_keyed(comm_.services(), key(other, comm_.pattern_from(peer_, tag_).envelope),
               [request = Ref(this)](std::string_view answer) { request->paired(answer); });
}

void PartitionedRequest::make_parts(std::int64_t count) {
  for (int number = 0; number < count; ++number) parts_.emplace_back(*this, number);
}

// The extra count is the caller's, so that the request cannot end while its parts are being begun.
void PartitionedRequest::begin_round() {
  for (Part& part : parts_) part.is_marked = part.is_posted = false;
  unfinished_ = std::ssize(parts_) + 1;
}

void PartitionedRequest::conclude_parts() {
  std::exception_ptr failure;
  for (Part& part : parts_) {
    try {
      part.conclude();
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void PartitionedRequest::check_partition(int partition) const {
  if (partition < 0 || partition >= partitions_.count) {
    fail(ErrorClass::arg, "there is no partition ", partition, " among the request's ",
         partitions_.count);
  }
}

}  // namespace tagline::p2p

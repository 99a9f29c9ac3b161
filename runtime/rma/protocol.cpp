#include "runtime/rma/protocol.hpp"

#include <algorithm>
#include <cstring>

namespace tagline::rma {

Outbox::Outbox(Comm& comm, int rank, std::uint64_t window_id, AmType type)
    : transport_(comm.transport()),
      to_(comm.group().process(rank)),
      type_(type),
      header_{window_id, comm.rank(), 0} {}

char* Outbox::extend(const void* record, std::size_t record_bytes, std::int64_t payload) {
  const std::size_t start = std::max(length_, sizeof header_);
  const std::size_t end = start + record_bytes + payload;
  if (batch_.size() < end) batch_.resize(end);
  length_ = end;
  std::memcpy(&batch_[start], record, record_bytes);
  return &batch_[start + record_bytes];
}

void Outbox::send() {
  if (is_empty()) return;
  std::memcpy(batch_.data(), &header_, sizeof header_);
  transport_.active_messages.send(to_, type_, {batch_.data(), length_}, *in_flight_);
  ++header_.number;
  length_ = 0;
}

void Inbox::add(std::int64_t number, std::string batch) {
  if (number == current_) {
    batch_ = std::move(batch);
  } else {
    later_.emplace(number, std::move(batch));
  }
}

std::string_view Inbox::rest() {
  while (batch_) {
    if (position_ < batch_->size()) return std::string_view(*batch_).substr(position_);
    batch_.reset();
    position_ = sizeof(BatchHeader);
    if (auto next = later_.extract(++current_)) batch_ = std::move(next.mapped());
  }
  return {};
}

}  // namespace tagline::rma

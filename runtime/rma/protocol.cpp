#include "runtime/rma/protocol.hpp"

#include "runtime/base/wire.hpp"

namespace tagline::rma {

Outbox::Outbox(Comm& comm, int rank, std::uint64_t window_id, AmType type)
    : transport_(comm.transport()),
      to_(comm.group().process(rank)),
      type_(type),
      header_{window_id, comm.rank(), 0} {}

char* Outbox::extend(const void* record, std::size_t record_bytes, std::int64_t payload) {
  if (batch_.empty()) batch_ = bytes_of(header_);
  const std::size_t start = batch_.size();
  batch_.resize(start + record_bytes + payload);
  std::memcpy(&batch_[start], record, record_bytes);
  return &batch_[start + record_bytes];
}

void Outbox::send() {
  if (batch_.empty()) return;
  transport_.active_messages.send(to_, type_, batch_);
  ++header_.number;
  batch_.clear();
}

std::string_view Inbox::rest() {
  for (auto batch = batches_.begin(); batch != batches_.end() && batch->first == current_;) {
    if (position_ < batch->second.size()) return std::string_view(batch->second).substr(position_);
    batch = batches_.erase(batch);
    ++current_;
    position_ = sizeof(BatchHeader);
  }
  return {};
}

}  // namespace tagline::rma

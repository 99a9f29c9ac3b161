#include "runtime/transport/inlets.hpp"

#include <algorithm>

#include "runtime/base/error.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/transport/directory.hpp"

namespace tagline {

Inlets::Inlets(Transport& transport, int neighbours)
    : transport_(transport),
      most_pipes_(std::min<std::int64_t>(neighbours, transport.settings_.number(Setting::pipes))) {
  transport.listen(Topic::pipe_request, this);
}

Inlets::~Inlets() = default;

bool Inlets::may_lead_from(ProcessId sender) const {
  const Directory& directory = transport_.directory();
  return pipes_.contains(sender) ||
         (pipes_.size() < most_pipes_ &&
          directory.host_of(sender) == directory.host_of(directory.job().rank));
}

// Null if there is none left, or no memory.
Pipe* Inlets::pipe_from(ProcessId sender) {
  if (const auto known = pipes_.find(sender); known != pipes_.end()) return known->second;
  if (pipes_.size() == most_pipes_) return nullptr;
  try {
    if (!region_) region_ = make<SharedRegion>(transport_, most_pipes_ * sizeof(Pipe));
  } catch (const Error&) {
    most_pipes_ = 0;
    return nullptr;
  }
  Pipe* pipe = new (region_->data() + pipes_.size() * sizeof(Pipe)) Pipe;
  readers_.push_back(std::make_unique<PipeReader>(*pipe));
  return pipes_[sender] = pipe;
}

// The request has come after all that its sender sent before. So if nothing at all is unreceived,
// no earlier message can be mistaken for a ticket.
void Inlets::heard(Note& note) {
  std::string_view payload = note.payload;
  const auto request = take<PipeRequest>(payload);
  PipeReply reply{request.receiver, PipeReply::Verdict::never};
  std::string key;
  if (request.follows_lookalike != 0 && transport_.peek({{}, 0})) {
    reply.verdict = PipeReply::Verdict::later;
  } else if (const Pipe* pipe = pipe_from(request.sender)) {
    reply.verdict = PipeReply::Verdict::granted;
    reply.offset = reinterpret_cast<const std::byte*>(pipe) - region_->data();
    key = text(bytes_of(own_ticket()), region_->key());
  }
  transport_.tell(note.sender, Topic::pipe_reply, text(bytes_of(reply), key));
}

PipeReader::Message* Inlets::find(Envelope envelope, const ucp_recv_desc* claim) {
  for (auto& reader : readers_) {
    if (PipeReader::Message* message = reader->find(envelope, claim)) {
      std::swap(reader, readers_.front());
      return message;
    }
  }
  return nullptr;
}

std::int64_t Inlets::length_of(Envelope envelope, ucp_recv_desc* claim) {
  PipeReader::Message* message = find(envelope, nullptr);
  if (!message) return ticket_bytes;
  message->claim = claim;
  return message->length;
}

bool Inlets::take_over(Transfer& transfer) {
  PipeReader::Message* message = find(transfer.envelope_, transfer.claim_);
  if (!message) return false;
  message->is_matched = true;
  transfer.ucx_request_ = nullptr;
  transfer.length_ = message->length;
  // Such a stream was only there to drop the ticket, and would rule out fetching.
  if (void* start = transfer.stream_ ? transfer.stream_->contiguous_start() : nullptr) {
    transfer.room_ = start;
    transfer.stream_ = nullptr;
  }
  inflows_.push_back({message, &transfer});
  ++transport_.activity_;
  return true;
}

bool Inlets::pump() {
  bool moved = false;
  std::erase_if(inflows_, [&](Inflow inflow) {
    Transfer& transfer = *inflow.transfer;
    const Sink sink{transfer.room_, transfer.stream_.get(), transfer.received_bytes()};
    moved |= inflow.message->reader->read(*inflow.message, sink);
    if (!inflow.message->is_done()) return false;
    transport_.end_piped_receive(transfer);
    return true;
  });
  return moved;
}

}  // namespace tagline

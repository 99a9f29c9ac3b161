#include "runtime/p2p/send_buffer.hpp"

#include "runtime/base/error.hpp"
#include "runtime/datatype/snapshot.hpp"

namespace tagline::p2p {
namespace {

// Less than MPI_BSEND_OVERHEAD in every ABI.
constexpr std::int64_t overhead = 64;

class BufferedSendRequest final : public Request {
 public:
  BufferedSendRequest(Comm& comm, const Outgoing& message, FindSendBuffer find)
      : Request(&comm), comm_(comm), message_(message), type_(message.data.type), find_(find) {}

  void collect(Status& /*status*/) override {}
  void describe(Needs& /*needs*/) const override {}

 private:
  void begin() override {
    if (message_.destination != null_process) find_(comm_).send(comm_, message_);
    complete();
  }

  Comm& comm_;
  Outgoing message_;
  Ref<const Datatype> type_;
  FindSendBuffer find_;
};

}  // namespace

// A message in the buffer. It owns itself.
class SendBuffer::Copy final : public Transfer {
 public:
  Copy(SendBuffer& in, Comm& on, const Outgoing& message)
      : buffer(&in),
        comm(&on),
        destination(message.destination),
        tag(message.tag),
        data(message.data, comm->transport().worker.tuning().piece_bytes()) {}

  std::int64_t cost() const { return data.size() + overhead; }

  Ref<SendBuffer> buffer;
  Ref<Comm> comm;
  int destination;
  int tag;
  Snapshot data;
  std::uint64_t number = 0;
  Copy* older = nullptr;
  Copy* newer = nullptr;

 private:
  void completed() noexcept override {
    buffer->remove(*this);
    delete this;
  }

  HelperThread::Work work_;
};

class SendBuffer::Flush final : public Request {
 public:
  Flush(SendBuffer& buffer, ErrorTarget* owner)
      : Request(owner), buffer_(buffer), messages_(buffer.accepted_) {}

  bool try_to_complete() noexcept {
    const bool is_over = buffer_.has_sent(messages_);
    if (is_over) complete();
    return is_over;
  }

  void collect(Status& /*status*/) override {}
  void describe(Needs& needs) const override { buffer_.describe(messages_, needs); }

 private:
  void begin() override {
    if (!try_to_complete()) buffer_.flushes_.emplace_back(this);
  }

  SendBuffer& buffer_;  // Its copies keep it alive while this is pending.
  std::uint64_t messages_;
};

void SendBuffer::send(Comm& comm, const Outgoing& message) {
  if (const auto loss = failure::loss_with(comm, message.destination)) loss->raise();
  auto copy = std::make_unique<Copy>(*this, comm, message);
  const auto fits = [&] { return !capacity_ || used_ + copy->cost() <= *capacity_; };
  while (!fits() && progress_.poll()) {
  }
  if (!fits()) {
    fail(ErrorClass::buffer, "the attached buffer of ", capacity(), " bytes has ",
         capacity() - used_, " free, too few for a message of ", copy->data.size(),
         " plus MPI_BSEND_OVERHEAD");
  }
  used_ += copy->cost();
  copy->number = accepted_++;
  copy->older = newest_;
  (newest_ ? newest_->newer : oldest_) = copy.get();
  newest_ = copy.get();
  const std::exception_ptr failure = copy->data.failure();
  Copy* owned = copy.release();
  try {
    comm.transport().sender.send(comm.peers().process(message.destination),
                                 comm.envelope_to(message.destination, message.tag),
                                 owned->data.buffer(), Delivery::standard, *owned);
  } catch (...) {
    remove(*owned);
    delete owned;
    throw;
  }
  if (failure) std::rethrow_exception(failure);
}

void SendBuffer::remove(Copy& copy) noexcept {
  (copy.older ? copy.older->newer : oldest_) = copy.newer;
  (copy.newer ? copy.newer->older : newest_) = copy.older;
  used_ -= copy.cost();
  std::erase_if(flushes_, [](const Ref<Request>& flush) {
    return static_cast<Flush&>(*flush).try_to_complete();
  });
}

bool SendBuffer::has_sent(std::uint64_t messages) const {
  return !oldest_ || oldest_->number >= messages;
}

void SendBuffer::describe(std::uint64_t messages, Needs& needs) const {
  for (const Copy* copy = oldest_; copy && copy->number < messages; copy = copy->newer) {
    needs.items.push_back(need_of_send(*copy->comm, copy->destination, copy->tag));
  }
}

void SendBuffer::flush() {
  const Ref<Request> flush = start_flush(nullptr);
  progress_.wait(*flush, [&] { return !flush->is_pending(); });
}

void SendBuffer::flush_session(const Object& session) {
  const auto first_left = [&] {
    const Copy* copy = oldest_;
    while (copy && !copy->comm->group().session().holds(&session)) copy = copy->newer;
    return copy;
  };
  const DescribedBy what([&](Needs& needs) {
    if (const Copy* copy = first_left()) {
      needs.items.push_back(need_of_send(*copy->comm, copy->destination, copy->tag));
    }
  });
  progress_.wait(what, [&] { return !first_left(); });
}

Ref<Request> SendBuffer::start_flush(ErrorTarget* owner) {
  auto request = make<Flush>(*this, owner);
  request->start();
  return request;
}

Ref<Request> make_buffered_send(Comm& comm, const Outgoing& message, FindSendBuffer find) {
  return make<BufferedSendRequest>(comm, message, find);
}

}  // namespace tagline::p2p

// Buffered sends (MPI 5.0, 3.6). The attached memory only sets the limit: copies are kept on the
// heap, so that no send fails for fragmentation.
#pragma once

#include <optional>

#include "runtime/p2p/parts.hpp"

namespace tagline::p2p {

class SendBuffer final : public Object {
 public:
  // No capacity stands for MPI_BUFFER_AUTOMATIC.
  SendBuffer(Progress& progress, void* address, std::optional<std::int64_t> capacity)
      : progress_(progress), address_(address), capacity_(capacity) {}

  void* address() const { return address_; }
  std::int64_t capacity() const { return capacity_.value_or(0); }

  // Throws ErrorClass::buffer if there is no room.
  void send(Comm& comm, const Outgoing& message);
  // Waits until the messages that are in the buffer now have left it.
  void flush();
  // Waits only for the messages on communicators of one session.
  void flush_session(const Object& session);
  Ref<Request> start_flush(ErrorTarget* owner);

 private:
  class Copy;
  class Flush;
  void remove(Copy& copy) noexcept;
  bool has_sent(std::uint64_t messages) const;
  void describe(std::uint64_t messages, Needs& needs) const;

  Progress& progress_;
  void* address_;
  std::optional<std::int64_t> capacity_;
  std::int64_t used_ = 0;
  std::uint64_t accepted_ = 0;
  Copy* oldest_ = nullptr;
  Copy* newest_ = nullptr;
  std::vector<Ref<Request>> flushes_;
};

// Finds the buffer that serves a communicator, or throws ErrorClass::buffer.
using FindSendBuffer = SendBuffer& (*)(Comm&);

// A request that has not been started. It looks for the buffer at each start.
Ref<Request> make_buffered_send(Comm& comm, const Outgoing& message, FindSendBuffer find);

}  // namespace tagline::p2p

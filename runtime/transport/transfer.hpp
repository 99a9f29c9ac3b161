// One send, receive or remote access that the transport is carrying out.
#pragma once

#include <cstdint>

#include "runtime/datatype/stream.hpp"
#include "runtime/transport/envelope.hpp"
#include "runtime/transport/loss.hpp"

struct ucp_recv_desc;

namespace tagline {

// The last two leave a receive without a message.
enum class Outcome : std::uint8_t { delivered, truncated, failed, cancelled, lost };

// It must stay in place from when it is started until completed() is called.
class Transfer {
 public:
  Transfer() = default;
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  // What follows is known once completed() has been called.
  Outcome outcome() const { return outcome_; }
  // Of a receive: the message's envelope, its whole length, and how much of it had room.
  Envelope envelope() const { return envelope_; }
  std::int64_t length() const { return length_; }
  std::int64_t received_bytes() const { return length_ < capacity_ ? length_ : capacity_; }

  // Only if it was lost.
  Loss loss() const { return loss_; }

  // Whether conclude() would have nothing to do.
  bool is_concluded() const { return !stream_ && outcome_ == Outcome::delivered; }
  // Lets go of the data, and throws if the transfer failed. Call it outside UCX.
  void conclude() {
    if (rarely(!is_concluded())) conclude_slowly();
  }

  // Ends one that the transport does not have, or no longer.
  void lose(Loss loss) noexcept;

  // Whether a receive from any source stays posted when one of its possible senders dies.
  virtual bool outlasts_senders() const { return false; }

 protected:
  ~Transfer() = default;
  // Runs inside UCX, or before the starting call returns: it may only record the fact.
  virtual void completed() noexcept = 0;

 private:
  friend class CancellableSend;
  friend class Casualties;
  friend class Sender;
  friend class Receiver;
  friend class RemoteMemory;
  void end(int ucx_status) noexcept {
    ucx_request_ = nullptr;
    ucx_status_ = static_cast<std::int8_t>(ucx_status);
    outcome_ = ucx_status == 0 ? Outcome::delivered : outcome_of(ucx_status);
    completed();
  }
  static Outcome outcome_of(int ucx_error) noexcept;
  void conclude_slowly();

  Outcome outcome_ = Outcome::delivered;
  std::int8_t ucx_status_ = 0;
  bool is_complete_ = true;
  Envelope envelope_{};
  std::int64_t length_ = 0;

  std::int64_t capacity_ = 0;
  Loss loss_;
  void* ucx_request_ = nullptr;
  // These three are set when a receive starts.
  ucp_recv_desc* claim_;  // What a matched probe found, or null.
  class Receiver* receiver_;
  void* room_;          // What UCX takes as its buffer.
  Ref<Stream> stream_;  // Null for contiguous data, unless its room is watched.
};

}  // namespace tagline

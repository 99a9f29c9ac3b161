// Before version 1.19, UCX tests for room in a peer's ring in 32 bits. A sender that has been
// silent while 2^31 messages of others went through the ring takes it to be empty, and overwrites
// unread ones. Each send keeps its sender up to date, so a busy receiver now and then has all
// answer.
#pragma once

#include <cstdint>

#include "runtime/transport/note.hpp"

namespace tagline {

class Transport;

class RollCall final : private Listener {
 public:
  // The UCX events that may pass between two calls.
  static std::int64_t period();

  explicit RollCall(Transport& transport);
  RollCall(const RollCall&) = delete;
  RollCall& operator=(const RollCall&) = delete;
  ~RollCall() = default;

  void call_neighbours();

 private:
  void heard(Note& note) override;

  Transport& transport_;
};

}  // namespace tagline

// Carries out the commands of one origin on this process's segment, in order.
#pragma once

#include <memory>
#include <optional>

#include "runtime/rma/protocol.hpp"
#include "runtime/rma/service.hpp"

namespace tagline::rma {

class Server final : public Chore {
 public:
  Server(Window& window, int origin);

  void hear(std::int64_t number, std::string batch);
  void proceed() override;
  // Sends a reply that no command asked for.
  void announce(Reply::Kind kind);
  // Whether it has come to a fence command, and its replies have left.
  bool is_at_fence() const { return is_held_ && replies_.is_drained(); }
  void pass_fence();

  bool is_moving_data() const { return movements_ > 0; }

 private:
  class Movement;

  // False if the command has to be tried again later.
  bool obey(const Command& command, std::string_view payload);
  bool lock(LockKind kind);
  void synchronize(const Command& command);
  void access(const Command& command, const char* payload);
  std::optional<std::int64_t> find_gap(const Command& command, const Buffer& target);
  bool apply_operand(const Command& command);
  Buffer target_of(const Command& command) const;
  void move(const Command& command, const Buffer& data);
  char* answer(const Command& command);

  Window& window_;
  int origin_;
  Inbox commands_;
  Outbox replies_;
  Ref<const Datatype> layout_;
  // The latest target of an accumulate, as a whole.
  struct Verdict {
    std::int64_t address;
    std::int64_t count;
    std::optional<std::int64_t> gap;
  };
  std::optional<Verdict> verdict_;
  std::unique_ptr<std::byte[]> operand_;  // Of the long accumulate that is next.
  int movements_ = 0;                     // Long accesses that are under way.
  bool is_held_ = false;                  // By a fence command.
  bool is_halted_ = false;                // By a death, for which the window is about to break.
  std::optional<LockAttempt> attempt_;
};

}  // namespace tagline::rma

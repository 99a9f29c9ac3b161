// This process's accesses to one target that it reaches by messages, or by RDMA.
#pragma once

#include <exception>
#include <map>
#include <memory>

#include "runtime/rma/protocol.hpp"
#include "runtime/rma/service.hpp"
#include "runtime/rma/update.hpp"
#include "runtime/transport/remote_memory.hpp"

namespace tagline::rma {

// Elements in a target's window. The buffer's base counts from the base of its segment.
using Remote = Buffer;

class Origin final : public Chore {
 public:
  // How far the accesses had come at some moment.
  struct Mark {
    std::int64_t charge;
    std::int64_t serial;
  };

  Origin(Window& window, int target);
  ~Origin() override;

  // These may wait while the target is far behind. They give null if the origin's buffers are free
  // already. `result` has a null type if the old values are not wanted.
  Ref<Request> put(const Buffer& data, const Remote& target);
  Ref<Request> get(const Buffer& room, const Remote& target);
  Ref<Request> accumulate(const Update& update, const Buffer& data, const Buffer& result,
                          const Remote& target, std::int64_t bytes);
  void swap_if_equal(const void* replacement, const void* expected, const Buffer& result,
                     const Remote& target);

  // Waits for the target's key, and for its lock if that has been asked for. Null if it has no key.
  RemoteMemory* await_memory();
  // For the puts by RDMA so far.
  void begin_rdma_flush();

  // These add a command. The last two first wait for the accesses by RDMA, which it could overtake.
  void lock(LockKind kind);
  void unlock();
  void complete();
  bool holds_lock() const { return holds_lock_; }

  // Send what has been collected. Once the mark is reached, all of it is complete at the origin, or
  // after flush() also at the target.
  Mark send();
  Mark flush();
  void await(Mark mark);
  // Sends what has been collected, and a fence command after it.
  void fence();
  // Whether all accesses are complete at the origin, and the target needs nothing more of it.
  bool is_drained() const { return pending_.empty() && commands_.is_drained(); }
  bool is_idle() const {
    return acknowledged_ == charged_ && pending_.empty() && !has_unflushed_puts_ && !failure_;
  }

  // The first failure that has not been reported yet.
  std::exception_ptr take_failure() { return std::exchange(failure_, nullptr); }
  // The window has broken, so no reply counts any more. Its communicator ends the messages.
  void give_up(Loss loss);
  bool needs_buffers() const { return !pending_.empty(); }

  // What the latest flush was told.
  Nanoseconds pause_for_readers() const { return pause_for_readers_; }

  void hear(std::int64_t number, std::string batch);

 private:
  class Operation;

  void proceed() override { commands_.send(); }
  void ask_for_key();
  bool takes_rdma(const Buffer& local, const Remote& target);
  void await_rdma_room();
  Ref<Operation> expect_rdma();
  void finish_rdma();
  void prepare(const Remote& target);
  char* add(const Command& command);
  void added();
  Ref<Operation> expect(const Buffer& local, std::int64_t bytes);
  Ref<Request> transfer(Command command, const Buffer& local);
  Ref<Request> accumulate_by_messages(const Update& update, const Buffer& data,
                                      const Remote& target);
  void obey(const Reply& reply, const char* payload);
  void describe(Needs& needs) const;

  Window& window_;
  int target_;
  Outbox commands_;
  Inbox replies_;
  Ref<const Datatype> layout_;  // What the target has last been told.

  // Each command is charged with about the memory that it ties up until a flush acknowledges it.
  std::int64_t charged_ = 0;
  std::int64_t flushed_ = 0;
  std::int64_t acknowledged_ = 0;
  std::int64_t last_serial_ = 0;
  std::map<std::int64_t, Ref<Operation>> pending_;  // By serial.

  bool prefers_rdma_;
  enum class Key : std::uint8_t { unasked, asked, known } key_ = Key::unasked;
  std::unique_ptr<RemoteMemory> memory_;
  bool has_unflushed_puts_ = false;
  std::int64_t last_rdma_serial_ = 0;

  bool holds_lock_ = false;
  LockKind lock_kind_ = LockKind::shared;
  std::int64_t charge_at_lock_ = 0;
  Nanoseconds pause_for_readers_ = 0;
  std::exception_ptr failure_;
};

}  // namespace tagline::rma

// What an origin and a target say to each other where they share no memory. Commands go one way
// and replies the other, in batches that travel as active messages. The target obeys commands in
// order, which is what orders accumulates. The data of a long access is a tag message of its own.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/comm/comm.hpp"
#include "runtime/datatype/reduction.hpp"
#include "runtime/rma/control.hpp"

namespace tagline::rma {

struct Command {
  enum class Kind : std::uint8_t {
    layout,              // Payload: the description of the target type of the accesses that follow.
    put,                 // Payload: the data.
    get,                 // Answered with data.
    put_message,         // The data follows with the serial's tag.
    get_message,         // The data is to be sent with the serial's tag.
    accumulate,          // Payload: the operand. Answered with the old values if there is a serial.
    accumulate_message,  // The operand follows with the serial's tag. What follows waits for it.
    swap,  // Payload: the replacement and the expected value. Answered with the old one.
    key,   // Answered with the key of the segment.
    lock,  // What follows waits until the lock is held.
    // The last four wait until all earlier data has been moved.
    unlock,
    complete,  // Of MPI_Win_complete.
    flush,     // Answered with `flushed`.
    fence,     // What follows waits until the target's own fence is complete.
  };

  Kind kind;
  PredefinedOp op = PredefinedOp::no_op;
  LockKind lock = LockKind::shared;
  std::uint8_t unused[5] = {};
  std::int64_t payload = 0;  // How many bytes follow.
  std::int64_t serial = 0;   // The reply repeats it.
  // `count` elements at `address`, which counts from the segment's base, and of their packed bytes
  // the range [offset, offset + length).
  std::int64_t address = 0;
  std::int64_t count = 0;
  std::int64_t offset = 0;
  std::int64_t length = 0;
};

struct Reply {
  enum class Kind : std::uint64_t {
    data,        // Payload: `length` bytes for `offset`.
    refused,     // `length` bytes were skipped, because the address `offset` is not attached.
    flushed,     // `length` is Control::pause_for_readers().
    key,         // Payload: that of an ExposedMemory, which is empty if there is none.
    posted,      // Of MPI_Win_post.
    lock_freed,  // A lock in shared memory has become free.
  };

  Kind kind;
  std::int64_t payload = 0;
  std::int64_t serial = 0;
  std::int64_t offset = 0;
  std::int64_t length = 0;
};

// Both ranks of a pair may be origins, so the tag also tells which way the access goes.
inline int tag_of(const Command& command) {
  const int way = command.kind == Command::Kind::get_message ? 1 : 0;
  return static_cast<int>((command.serial << 1 | way) & Envelope::tag_mask);
}

struct BatchHeader {
  std::uint64_t window_id;  // The receiver's.
  std::int64_t sender;
  std::int64_t number;  // A long active message may be overtaken.
};

// Collects commands or replies for one rank.
class Outbox {
 public:
  Outbox(Comm& comm, int rank, std::uint64_t window_id, AmType type);

  // Gives the place for the record's payload, which must be filled before the next call.
  template <class Record>
  char* add(const Record& record) {
    return extend(&record, sizeof record, record.payload);
  }
  bool is_empty() const { return length_ == 0; }
  // Whether all that was sent will arrive without another poll by this process.
  bool is_drained() const { return !in_flight_->is_shared(); }
  void send();
  void send_if_full() {
    if (length_ >= full_bytes) send();
  }

 private:
  // With the longest payload on top, a batch still fits one segment of shared memory.
  static constexpr std::size_t full_bytes = 8192;

  char* extend(const void* record, std::size_t record_bytes, std::int64_t payload);

  Transport& transport_;
  ProcessId to_;
  AmType type_;
  BatchHeader header_;
  std::string batch_;  // It never shrinks, since growing fills it with zeros.
  std::size_t length_ = 0;
  Ref<Object> in_flight_ = make<Object>();
};

// The batches from one rank, as one sequence of records.
class Inbox {
 public:
  void add(std::int64_t number, std::string batch);
  // What is left of the current batch. It is empty if the next one has not arrived.
  std::string_view rest();
  void skip(std::size_t bytes) { position_ += bytes; }

 private:
  std::optional<std::string> batch_;
  std::map<std::int64_t, std::string> later_;
  std::int64_t current_ = 0;
  std::size_t position_ = sizeof(BatchHeader);
};

}  // namespace tagline::rma

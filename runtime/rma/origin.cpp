#include "runtime/rma/origin.hpp"

#include <algorithm>

#include "runtime/base/wire.hpp"
#include "runtime/datatype/description.hpp"
#include "runtime/failure/losses.hpp"
#include "runtime/rma/window.hpp"

namespace tagline::rma {
namespace {

// Longer puts and gets go straight between the program's buffer and the window.
constexpr std::int64_t longest_copied = 8192;
// The charge at which an origin asks for an acknowledgement, and at which it waits for one.
constexpr std::int64_t flush_interval = 256 * 1024;
constexpr std::int64_t most_unacknowledged = 4 * flush_interval;
constexpr std::size_t most_rdma_under_way = 1024;

Command access(Command::Kind kind, const Remote& target, std::int64_t bytes) {
  return {.kind = kind,
          .address = reinterpret_cast<std::intptr_t>(target.base),
          .count = target.count,
          .length = bytes};
}

}  // namespace

// An access that still needs a buffer of the program's.
class Origin::Operation final : public Request, public Transfer {
 public:
  Operation(Origin& origin, const Buffer& buffer, std::int64_t bytes)
      : Request(&origin.window_),
        serial(++origin.last_serial_),
        local(buffer),
        origin_(origin),
        type_(buffer.type),
        missing_(bytes) {
    mark_pending();
  }

  // May destroy it.
  void account_for(std::int64_t bytes) {
    missing_ -= bytes;
    if (missing_ > 0) return;
    complete();
    const std::int64_t key = serial;
    origin_.pending_.erase(key);
  }

  void collect(Status& /*status*/) override {
    if (failure) std::rethrow_exception(failure);
  }
  void describe(Needs& needs) const override {
    if (is_pending()) origin_.describe(needs);
  }

  const std::int64_t serial;
  const Buffer local;
  bool is_message = false;
  bool is_get = false;
  std::exception_ptr failure;

 private:
  void begin() override {}

  void completed() noexcept override {
    const auto problem = [&](ErrorClass error_class, const char* what) {
      const Error error(error_class, text(what, " at rank ", origin_.target_));
      failure = std::make_exception_ptr(error);
    };
    if (outcome() != Outcome::delivered) {
      problem(ErrorClass::other, "a transfer failed");
      if (outcome() == Outcome::lost) failure = std::make_exception_ptr(loss().error());
      if (!origin_.failure_) origin_.failure_ = failure;
    } else if (is_get && length() == 0 && !failure) {
      problem(ErrorClass::rma_range, "the memory is not attached to the window");
    }
    account_for(missing_);
  }

  Origin& origin_;
  Ref<const Datatype> type_;
  std::int64_t missing_;
};

Origin::Origin(Window& window, int target)
    : window_(window),
      target_(target),
      commands_(window.comm(), target, window.segment(target).window_id, AmType::window_commands),
      prefers_rdma_(
          window.memory().rdma() != Rdma::none &&
          !window.comm().transport().directory().is_local(window.comm().group().process(target))) {}

Origin::~Origin() = default;

void Origin::ask_for_key() {
  if (key_ != Key::unasked) return;
  key_ = Key::asked;
  add({.kind = Command::Kind::key});
}

// No access waits for the key or for a lock: until then, messages do. Data with gaps would take an
// operation for each piece, and within a host the channels are faster.
bool Origin::takes_rdma(const Buffer& local, const Remote& target) {
  if (usually(!prefers_rdma_) || !local.is_contiguous() || !target.is_contiguous()) return false;
  ask_for_key();
  return memory_ && acknowledged_ >= charge_at_lock_;
}

RemoteMemory* Origin::await_memory() {
  ask_for_key();
  if (key_ != Key::known || acknowledged_ < charge_at_lock_) await(flush());
  return memory_.get();
}

void Origin::await_rdma_room() {
  const DescribedBy room([&](Needs& needs) { describe(needs); });
  window_.await(room, [&] { return pending_.size() < most_rdma_under_way; });
}

Ref<Origin::Operation> Origin::expect_rdma() {
  Ref<Operation> operation = expect(byte_buffer(nullptr, 0), 1);
  last_rdma_serial_ = operation->serial;
  return operation;
}

void Origin::begin_rdma_flush() {
  if (std::exchange(has_unflushed_puts_, false)) memory_->flush(*expect_rdma());
}

void Origin::finish_rdma() {
  begin_rdma_flush();
  if (pending_.empty() || pending_.begin()->first > last_rdma_serial_) return;
  commands_.send();
  await({0, last_rdma_serial_});
}

// Other threads may get in only here, so the layout still holds for the command that follows.
void Origin::prepare(const Remote& target) {
  const DescribedBy room([&](Needs& needs) { describe(needs); });
  window_.await(room, [&] { return charged_ - acknowledged_ < most_unacknowledged; });
  if (layout_.get() == target.type) return;
  const std::vector<std::byte> description = tagline::describe(*target.type);
  std::memcpy(add({.kind = Command::Kind::layout, .payload = std::ssize(description)}),
              description.data(), description.size());
  layout_ = target.type;
}

char* Origin::add(const Command& command) {
  // A batch leaves at the next poll at the latest, since the target may be watching its memory.
  if (commands_.is_empty()) window_.service().schedule(*this);
  char* payload = commands_.add(command);
  charged_ += std::int64_t{sizeof command} +
              std::max(command.payload, std::min(command.length, Update::longest_piece));
  return payload;
}

void Origin::added() {
  if (charged_ - flushed_ >= flush_interval) flush();
  commands_.send_if_full();
}

Ref<Origin::Operation> Origin::expect(const Buffer& local, std::int64_t bytes) {
  auto operation = make<Operation>(*this, local, bytes);
  pending_.emplace(operation->serial, operation);
  return operation;
}

Ref<Request> Origin::transfer(Command command, const Buffer& local) {
  Comm& comm = window_.comm();
  const Ref<Operation> operation = expect(local, command.length);
  operation->is_message = true;
  operation->is_get = command.kind == Command::Kind::get_message;
  command.serial = operation->serial;
  add(command);
  commands_.send();
  if (operation->is_get) {
    comm.transport().receiver.receive(comm.pattern_from(target_, tag_of(command)), local,
                                      *operation);
  } else {
    comm.transport().sender.send(comm.group().process(target_),
                                 comm.envelope_to(target_, tag_of(command)), local,
                                 Delivery::standard, *operation);
  }
  added();
  return operation;
}

Ref<Request> Origin::put(const Buffer& data, const Remote& target) {
  const std::int64_t bytes = data.bytes();
  if (takes_rdma(data, target)) {
    const std::byte* start = data.start();
    const auto offset = reinterpret_cast<std::intptr_t>(target.start());
    await_rdma_room();
    const Ref<Operation> operation = expect_rdma();
    has_unflushed_puts_ = true;
    memory_->put(offset, start, bytes, *operation);
    return operation;
  }
  prepare(target);
  if (bytes > longest_copied) {
    return transfer(access(Command::Kind::put_message, target, bytes), data);
  }
  Command command = access(Command::Kind::put, target, bytes);
  command.payload = bytes;
  pack(data, 0, add(command), bytes);
  added();
  return nullptr;
}

Ref<Request> Origin::get(const Buffer& room, const Remote& target) {
  const std::int64_t bytes = target.bytes();
  if (takes_rdma(room, target)) {
    std::byte* start = room.start();
    const auto offset = reinterpret_cast<std::intptr_t>(target.start());
    await_rdma_room();
    const Ref<Operation> operation = expect_rdma();
    memory_->get(offset, start, bytes, *operation);
    return operation;
  }
  prepare(target);
  if (bytes > longest_copied) {
    return transfer(access(Command::Kind::get_message, target, bytes), room);
  }
  const Ref<Operation> operation = expect(room, bytes);
  Command command = access(Command::Kind::get, target, bytes);
  command.serial = operation->serial;
  add(command);
  added();
  return operation;
}

Ref<Request> Origin::accumulate(const Update& update, const Buffer& data, const Buffer& result,
                                const Remote& target, std::int64_t bytes) {
  const Ref<const Datatype> kept[] = {data.type, target.type};  // While other threads get in.
  if (!result.type && bytes > longest_copied && data.is_contiguous())
    return accumulate_by_messages(update, data, target);
  const std::int64_t total = result.type ? target.bytes() : bytes;
  const Ref<Operation> operation = result.type ? expect(result, total) : nullptr;
  Command command = access(Command::Kind::accumulate, target, 0);
  command.serial = operation ? operation->serial : 0;
  for (; command.offset < total; command.offset += command.length) {
    // What lies beyond the operand is only fetched.
    const bool has_operand = command.offset < bytes;
    command.length = std::min(update.piece_bytes(), (has_operand ? bytes : total) - command.offset);
    command.op = has_operand ? update.op() : PredefinedOp::no_op;
    command.payload = has_operand ? command.length : 0;
    prepare(target);
    pack(data, command.offset, add(command), command.payload);
    added();
  }
  return operation;
}

// The target has to hold an operand until it has applied it, so a long one goes in pieces. Each
// waits for the one before, which lets the last one's request stand for all.
Ref<Request> Origin::accumulate_by_messages(const Update& update, const Buffer& data,
                                            const Remote& target) {
  const std::int64_t piece =
      (most_unacknowledged / update.piece_bytes() + 1) * update.piece_bytes();
  Command command = access(Command::Kind::accumulate_message, target, 0);
  command.op = update.op();
  Ref<Request> latest;
  for (; command.offset < data.bytes(); command.offset += piece) {
    if (latest) window_.await(*latest, [&] { return !latest->is_pending(); });
    command.length = std::min(piece, data.bytes() - command.offset);
    prepare(target);
    latest = transfer(command, byte_buffer(data.start() + command.offset, command.length));
  }
  return latest;
}

void Origin::swap_if_equal(const void* replacement, const void* expected, const Buffer& result,
                           const Remote& target) {
  const std::int64_t size = target.bytes();
  prepare(target);
  Command command = access(Command::Kind::swap, target, size);
  command.serial = expect(result, size)->serial;
  command.payload = 2 * size;
  char* payload = add(command);
  std::memcpy(payload, replacement, size);
  std::memcpy(payload + size, expected, size);
  added();
}

void Origin::lock(LockKind kind) {
  add({.kind = Command::Kind::lock, .lock = kind});
  holds_lock_ = true;
  lock_kind_ = kind;
  charge_at_lock_ = charged_;
  added();
}

void Origin::unlock() {
  finish_rdma();
  add({.kind = Command::Kind::unlock, .lock = lock_kind_});
  holds_lock_ = false;
  added();
}

void Origin::complete() {
  finish_rdma();
  add({.kind = Command::Kind::complete});
  added();
}

Origin::Mark Origin::send() {
  commands_.send();
  return {0, last_serial_};
}

Origin::Mark Origin::flush() {
  begin_rdma_flush();
  if (flushed_ < charged_) commands_.add(Command{.kind = Command::Kind::flush, .serial = charged_});
  flushed_ = charged_;
  return {flushed_, send().serial};
}

// No later flush is about these commands, and the next fence ends only once they have been obeyed.
// So they need no acknowledgement.
void Origin::fence() {
  commands_.add(Command{.kind = Command::Kind::fence});
  commands_.send();
  acknowledged_ = flushed_ = charged_;
}

void Origin::await(Mark mark) {
  const DescribedBy answer([&](Needs& needs) { describe(needs); });
  window_.await(answer, [&] {
    return acknowledged_ >= mark.charge &&
           (pending_.empty() || pending_.begin()->first > mark.serial);
  });
}

void Origin::give_up(Loss loss) {
  for (const auto& [serial, operation] : std::map(pending_)) {
    if (!operation->is_message) operation->lose(loss);
  }
}

void Origin::describe(Needs& needs) const {
  needs.items.push_back(acknowledged_ < charge_at_lock_ ? window_.need_of_lock(target_)
                                                        : window_.need_of(target_, "to answer"));
}

void Origin::hear(std::int64_t number, std::string batch) {
  replies_.add(number, std::move(batch));
  for (std::string_view rest; !(rest = replies_.rest()).empty();) {
    const auto reply = take<Reply>(rest);
    obey(reply, rest.data());
    replies_.skip(sizeof reply + reply.payload);
  }
}

void Origin::obey(const Reply& reply, const char* payload) {
  switch (reply.kind) {
    case Reply::Kind::data: {
      Operation& operation = *pending_.at(reply.serial);
      unpack(operation.local, reply.offset, payload, reply.length);
      return operation.account_for(reply.length);
    }
    case Reply::Kind::refused: {
      const auto refusal = std::make_exception_ptr(unattached(target_, reply.offset));
      if (!failure_) failure_ = refusal;
      const auto found = pending_.find(reply.serial);
      if (found == pending_.end()) return;
      found->second->failure = refusal;
      if (!found->second->is_message) found->second->account_for(reply.length);
      return;
    }
    case Reply::Kind::flushed:
      acknowledged_ = std::max(acknowledged_, reply.serial);
      pause_for_readers_ = reply.length;
      return;
    case Reply::Kind::key:
      key_ = Key::known;
      if (reply.payload == 0) return;
      memory_ = std::make_unique<RemoteMemory>(window_.comm().transport(),
                                               window_.comm().group().process(target_),
                                               std::string_view(payload, reply.payload));
      return;
    case Reply::Kind::posted: return window_.count_post(target_);
    case Reply::Kind::lock_freed: return window_.retry_locks();
  }
}

}  // namespace tagline::rma

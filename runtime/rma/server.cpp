#include "runtime/rma/server.hpp"

#include <algorithm>

#include "runtime/base/log.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/datatype/description.hpp"
#include "runtime/rma/update.hpp"
#include "runtime/rma/window.hpp"

namespace tagline::rma {

using Kind = Command::Kind;

// The message of a long access.
class Server::Movement final : public Transfer, public Pooled {
 public:
  explicit Movement(Server& server) : server_(server) { ++server.movements_; }

 private:
  void completed() noexcept override {
    // No call of this process could report it. A refused put is truncated on purpose.
    if (outcome() == Outcome::failed)
      die(text("a transfer with rank ", server_.origin_, " failed"));
    server_.is_halted_ |= outcome() == Outcome::lost;
    if (--server_.movements_ == 0) server_.window_.service().schedule(server_);
    delete this;
  }

  Server& server_;
};

Server::Server(Window& window, int origin)
    : window_(window),
      origin_(origin),
      replies_(window.comm(), origin, window.segment(origin).window_id, AmType::window_replies) {}

void Server::hear(std::int64_t number, std::string batch) {
  commands_.add(number, std::move(batch));
  proceed();
}

void Server::proceed() try {
  if (is_halted_ || window_.loss()) return;
  for (std::string_view rest; !(rest = commands_.rest()).empty() && !is_held_;) {
    const auto command = take<Command>(rest);
    if (!obey(command, rest.substr(0, command.payload))) break;
    commands_.skip(sizeof command + command.payload);
    replies_.send_if_full();
  }
  replies_.send();
} catch (const Error& error) {
  if (!is_loss(error)) throw;
  is_halted_ = true;
}

void Server::announce(Reply::Kind kind) {
  replies_.add(Reply{kind});
  replies_.send();
}

void Server::pass_fence() {
  is_held_ = false;
  if (!commands_.rest().empty()) window_.service().schedule(*this);
}

bool Server::obey(const Command& command, std::string_view payload) {
  switch (command.kind) {
    case Kind::layout:
      verdict_.reset();
      layout_ = rebuild(std::as_bytes(std::span(payload)));
      return true;
    case Kind::key: {
      const std::string& key = window_.exposed_memory().key();
      key.copy(replies_.add(Reply{Reply::Kind::key, std::ssize(key)}), key.size());
      return true;
    }
    case Kind::lock: return lock(command.lock);
    case Kind::unlock:
    case Kind::complete:
    case Kind::flush:
      if (movements_ > 0) return false;
      synchronize(command);
      return true;
    case Kind::fence: is_held_ = movements_ == 0; return is_held_;
    case Kind::accumulate_message:
      if (!operand_) access(command, nullptr);
      return !operand_ || apply_operand(command);
    default: access(command, payload.data()); return true;
  }
}

bool Server::lock(LockKind kind) {
  Control& own = window_.memory().own_control();
  if (!attempt_) attempt_.emplace(own, own, kind);
  if (!attempt_->succeeds()) {
    window_.await_lock(*this);
    return false;
  }
  attempt_.reset();
  return true;
}

void Server::synchronize(const Command& command) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  Control& own = window_.memory().own_control();
  if (command.kind == Kind::unlock) return window_.release_lock(own, command.lock);
  if (command.kind == Kind::complete) return window_.count_completion(origin_);
  replies_.add(Reply{
      .kind = Reply::Kind::flushed, .serial = command.serial, .length = own.pause_for_readers()});
}

// An accumulate comes in pieces, of which none may be applied if any would be refused.
std::optional<std::int64_t> Server::find_gap(const Command& command, const Buffer& target) {
  if (command.kind == Kind::accumulate || command.kind == Kind::accumulate_message) {
    if (command.offset == 0 || !verdict_ || verdict_->address != command.address ||
        verdict_->count != command.count) {
      verdict_ = {command.address, command.count,
                  window_.find_unattached(target, 0, target.bytes())};
    }
    if (verdict_->gap) return verdict_->gap;
  }
  return window_.find_unattached(target, command.offset, command.length);
}

Buffer Server::target_of(const Command& command) const {
  return {displaced(window_.own_segment().base, command.address), command.count,
          &window_.own_type(*layout_)};
}

// The origin has checked the range, unless the window is dynamic.
void Server::access(const Command& command, const char* payload) {
  const Segment& own = window_.own_segment();
  const Buffer target = target_of(command);
  const bool is_message = command.kind == Kind::put_message || command.kind == Kind::get_message ||
                          command.kind == Kind::accumulate_message;
  if (const auto gap = find_gap(command, target)) {
    replies_.add(Reply{Reply::Kind::refused, 0, command.serial, *gap, command.length});
    if (is_message) move(command, byte_buffer(nullptr, 0));
    return;
  }
  if (command.kind == Kind::accumulate_message) {
    operand_ = std::make_unique_for_overwrite<std::byte[]>(command.length);
    return move(command, byte_buffer(operand_.get(), command.length));
  }
  if (is_message) return move(command, target);
  if (command.kind == Kind::put) return unpack(target, 0, payload, command.length);
  if (command.kind == Kind::get) return pack(target, 0, answer(command), command.length);
  const AccumulateLock lock = window_.memory().accumulate_lock_of(own);
  if (command.kind == Kind::swap) {
    return swap_if_equal(lock, target, payload, payload + command.length, answer(command));
  }
  Update::of(command.op, layout_->element()->which())
      .apply(lock, target, command.offset, command.length, payload,
             command.serial != 0 ? answer(command) : nullptr);
}

// False until it has come.
bool Server::apply_operand(const Command& command) {
  if (movements_ > 0) return false;
  const Update& update = Update::of(command.op, layout_->element()->which());
  const AccumulateLock lock = window_.memory().accumulate_lock_of(window_.own_segment());
  for (std::int64_t done = 0; done < command.length; done += update.piece_bytes()) {
    update.apply(lock, target_of(command), command.offset + done,
                 std::min(update.piece_bytes(), command.length - done), &operand_[done], nullptr);
  }
  operand_.reset();
  return true;
}

void Server::move(const Command& command, const Buffer& data) {
  Comm& comm = window_.comm();
  const int tag = tag_of(command);
  const ProcessId origin = comm.group().process(origin_);
  Movement& movement = *new Movement(*this);
  if (command.kind == Kind::put_message) {
    comm.transport().receiver.receive_watched(origin, comm.pattern_from(origin_, tag), data,
                                              movement);
  } else if (command.kind == Kind::accumulate_message) {
    comm.transport().receiver.receive(comm.pattern_from(origin_, tag), data, movement);
  } else {
    comm.transport().sender.send(origin, comm.envelope_to(origin_, tag), data, Delivery::standard,
                                 movement);
  }
}

char* Server::answer(const Command& command) {
  return replies_.add(
      Reply{Reply::Kind::data, command.length, command.serial, command.offset, command.length});
}

}  // namespace tagline::rma

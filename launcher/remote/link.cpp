#include "launcher/remote/link.hpp"

#include <fcntl.h>

#include "runtime/base/assert.hpp"
#include "runtime/config.hpp"

namespace tagline::launcher {
namespace {

constexpr std::string_view greeting = "tagline-agent version ";
constexpr std::size_t longest_login_output = 1 << 20;
constexpr std::uint32_t longest_frame = 256 << 20;
using Length = std::uint32_t;

std::string in_seconds(Duration time) {
  const auto tenths = time.count() / 100;
  return tenths % 10 == 0 ? text(tenths / 10, " s") : text(tenths / 10, ".", tenths % 10, " s");
}

}  // namespace

void Link::open(Descriptor input, Descriptor output, Duration timeout) {
  output_ = std::move(output);
  fcntl(output_.get(), F_SETFL, O_NONBLOCK);
  sink_ = std::make_unique<Sink>(loop_, output_.get(), [this] { listener_.backlog_changed(); });
  connection_ = std::make_unique<Connection>(loop_, std::move(input),
                                             [this](std::string_view bytes) { receive(bytes); });
  timeout_ = timeout;
  if (timeout > Duration::zero()) interval_ = std::clamp(timeout / 5, Duration(1), interval_);
  if (is_greeted_) sink_->write(text(greeting, TAGLINE_VERSION, "\n"));
  loop_.after(interval_, [this] { beat(); });
}

std::string Link::last_login_line() const {
  if (is_greeted_) return "";
  const std::string login_output = unread_.substr(0, unread_.find_last_not_of("\r\n") + 1);
  return login_output.substr(login_output.rfind('\n') + 1, 200);
}

void Link::shorten_timeout(Duration timeout) {
  if (timeout_ == Duration::zero() || timeout < timeout_) timeout_ = timeout;
}

void Link::send_frame(std::string_view body) {
  if (is_abandoned_) return;
  serialize_to(held_, body);
  if (is_greeted_) sink_->write(std::exchange(held_, {}));
}

void Link::receive(std::string_view bytes) {
  if (is_abandoned_) return;
  if (bytes.empty()) return listener_.hung_up();
  unread_.append(bytes);
  if (!is_greeted_) seek_greeting();
  if (!is_greeted_) return;
  silence_ = {};
  try {
    deliver_frames();
  } catch (const MalformedMessage&) {
    break_off("it sent a garbled message; does something else there write to standard output?");
  }
}

void Link::seek_greeting() {
  const std::size_t begin = unread_.find(greeting);
  const std::size_t end = unread_.find('\n', begin);
  if (end == std::string::npos) {
    if (unread_.size() > longest_login_output)
      break_off("it prints without end, and no agent starts");
    return;
  }
  const std::string version = unread_.substr(0, end).substr(begin + greeting.size());
  unread_.erase(0, end + 1);
  if (version != TAGLINE_VERSION) {
    return break_off(text("it has Tagline ", version, ", and this host has ", TAGLINE_VERSION));
  }
  is_greeted_ = true;
  sink_->write(std::exchange(held_, {}));
  listener_.greeted();
}

void Link::deliver_frames() {
  TAGLINE_ASSERT(is_greeted_ && held_.empty());
  std::string_view rest = unread_;
  while (!is_abandoned_ && rest.size() >= sizeof(Length)) {
    std::string_view frame = rest;
    const auto length = take<Length>(frame);
    if (length > longest_frame) throw_malformed();
    if (frame.size() < length) break;
    auto fields = take<std::string_view>(rest);
    const auto type = take<MessageType>(fields);
    if (type != MessageType::heartbeat) listener_.on_message(type, fields);
  }
  unread_.erase(0, unread_.size() - rest.size());
}

// Silence is counted in beats and not by the clock, so that this process being stopped or starved
// is not held against the other end.
void Link::beat() {
  if (is_abandoned_) return;
  if (timeout_ > Duration::zero() && silence_ >= timeout_) {
    return break_off(text("no answer for ", in_seconds(timeout_)));
  }
  silence_ += interval_;
  if (is_greeted_ && backlog() == 0) send(MessageType::heartbeat);
  loop_.after(interval_, [this] { beat(); });
}

void Link::break_off(const std::string& reason) {
  abandon();
  listener_.broke(reason);
}

}  // namespace tagline::launcher

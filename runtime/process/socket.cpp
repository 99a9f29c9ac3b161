#include "runtime/process/socket.hpp"

#include <poll.h>

#include <cerrno>

#include "runtime/base/socket.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/progress/progress.hpp"

namespace tagline::process {
namespace {

// The digit changes with the protocol.
constexpr std::string_view frame_mark = "tagline1";
constexpr std::uint64_t longest_frame = 1 << 30;

class OtherJob final : public Awaited {
 public:
  explicit OtherJob(int readable) : readable_(readable) {}
  void describe(Needs& needs) const override {
    needs.items.push_back({"waiting to connect to another job", {}, true});
    needs.awaits_other_job = true;
  }
  int descriptor() const override { return readable_; }

 private:
  int readable_;
};

}  // namespace

// A sleep ends when the descriptor turns readable, or else after a second. Anything else, such as
// the last second before the deadline, takes naps.
bool await_events(Progress& progress, int descriptor, short events, Nanoseconds deadline) {
  pollfd watched{descriptor, events, 0};
  const auto wait_until = [&](Nanoseconds end) {
    progress.wait(OtherJob(events == POLLIN ? descriptor : -1),
                  [&] { return poll(&watched, 1, 0) > 0 || monotonic_now() >= end; });
    return watched.revents != 0;
  };
  if (events == POLLIN && wait_until(deadline - second)) return true;
  const Sleepers::Napping napping(progress.sleepers());
  return wait_until(deadline);
}

bool Stream::write(std::string_view bytes) const {
  return send_all(socket_, bytes, MSG_DONTWAIT,
                  [&] { await_events(progress_, socket_, POLLOUT, never); });
}

std::optional<std::string> Stream::read(std::size_t length, Nanoseconds deadline) const {
  std::string bytes;
  while (bytes.size() < length) {
    char piece[4096];
    const ssize_t count =
        recv(socket_, piece, std::min(sizeof piece, length - bytes.size()), MSG_DONTWAIT);
    if (count > 0) {
      bytes.append(piece, count);
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR) ||
               !await_events(progress_, socket_, POLLIN, deadline)) {
      return std::nullopt;
    }
  }
  return bytes;
}

bool Stream::write_frame(std::string_view bytes) const {
  const std::uint64_t length = bytes.size();
  return write(text(frame_mark, bytes_of(length), bytes));
}

std::optional<std::string> Stream::read_frame(Nanoseconds deadline) const {
  if (read(frame_mark.size(), deadline) != frame_mark) return std::nullopt;
  const auto head = read(sizeof(std::uint64_t), deadline);
  if (!head) return std::nullopt;
  std::string_view rest = *head;
  const auto length = take<std::uint64_t>(rest);
  return length <= longest_frame ? read(length, deadline) : std::nullopt;
}

}  // namespace tagline::process

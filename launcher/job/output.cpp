#include "launcher/job/output.hpp"

#include <sys/stat.h>

#include "runtime/base/text.hpp"

namespace tagline::launcher {
namespace {

// How long the start of a line waits for its end. A prompt must show soon. But where stdio flushed
// a full buffer, the line was cut by chance, and its end comes only with the next buffer.
constexpr Duration prompt_timeout(100);
constexpr Duration buffer_timeout(10'000);
constexpr std::size_t stdio_buffer = 4096;
constexpr std::size_t longest_line = 1 << 20;

bool is_same_file(int first, int second) {
  struct stat one{};
  struct stat other{};
  return fstat(first, &one) == 0 && fstat(second, &other) == 0 && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

std::string labelled(std::string_view lines, const std::string& label, bool starts_line) {
  std::string result;
  while (!lines.empty()) {
    const std::size_t length = std::min(lines.find('\n'), lines.size() - 1) + 1;
    if (std::exchange(starts_line, true)) result += label;
    result += lines.substr(0, length);
    lines.remove_prefix(length);
  }
  return result;
}

}  // namespace

Output::Output(EventLoop& loop, const std::function<void()>& changed)
    : loop_(loop),
      output_{Sink(loop, STDOUT_FILENO, changed)},
      error_{Sink(loop, STDERR_FILENO, changed)},
      merged_(is_same_file(STDOUT_FILENO, STDERR_FILENO)) {}

Output::Destination& Output::destination_of(Channel channel) {
  return channel == Channel::output || merged_ ? output_ : error_;
}

void Output::add_process(ProcessId process, const std::string& label) {
  for (const Channel channel : {Channel::output, Channel::error}) {
    sources_.emplace(std::pair(process, channel), Source{&destination_of(channel), label});
  }
}

void Output::print(ProcessId process, Channel channel, std::string_view bytes) {
  Source& source = sources_.at({process, channel});
  const std::size_t earlier = source.held.size();
  const std::size_t last_end = bytes.rfind('\n');
  source.held.append(bytes);
  if (last_end != std::string_view::npos) show(source, earlier + last_end + 1);
  const bool is_only_process = sources_.begin()->first.first == sources_.rbegin()->first.first;
  if (is_only_process || source.held.size() > longest_line) show(source, source.held.size());
  if (source.held.empty()) return;

  const bool is_new_line = source.held.size() <= bytes.size();
  const auto now = EventLoop::Clock::now();
  if (bytes.size() % stdio_buffer == 0) {
    source.held_until = now + buffer_timeout;
  } else if (is_new_line || source.held_until > now + prompt_timeout) {
    source.held_until = now + prompt_timeout;
  }
  if (!source.has_timer) show_when_due(source);
}

// While output is backed up nothing is read, so the end of the line may be waiting in the pipe.
void Output::show_when_due(Source& source) {
  source.has_timer = true;
  loop_.after(prompt_timeout, [this, &source] {
    source.has_timer = false;
    if (backlog() > 0) {
      source.held_until = std::max(source.held_until, EventLoop::Clock::now() + 2 * prompt_timeout);
    }
    if (EventLoop::Clock::now() >= source.held_until) show(source, source.held.size());
    if (!source.held.empty()) show_when_due(source);
  });
}

void Output::flush(ProcessId process, Channel channel) {
  Source& source = sources_.at({process, channel});
  show(source, source.held.size());
}

// Without labels, no byte is ever added.
void Output::show(Source& source, std::size_t count) {
  if (count == 0) return;
  Destination& destination = *source.destination;
  const std::string_view lines = std::string_view(source.held).substr(0, count);
  const Source* before =
      std::exchange(destination.unfinished_by, lines.ends_with('\n') ? nullptr : &source);
  if (source.label.empty()) {
    destination.sink.write(lines);
  } else {
    const bool interrupts = before && before != &source;
    destination.sink.write(
        text(interrupts ? "\n" : "", labelled(lines, source.label, before != &source)));
  }
  source.held.erase(0, count);
}

void Output::say(const std::string& message) {
  Destination& destination = destination_of(Channel::error);
  const bool interrupts = std::exchange(destination.unfinished_by, nullptr) != nullptr;
  destination.sink.write(text(interrupts ? "\n" : "", "mpiexec: ", message, "\n"));
}

}  // namespace tagline::launcher

#include "launcher/job/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "launcher/system/failure.hpp"
#include "runtime/base/path.hpp"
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

Output::Destination::Destination(Output& owner, int descriptor, Descriptor own_file)
    : file(std::move(own_file)), sink(owner.loop_, descriptor, [this, &owner] {
        owner.backlog_ += sink.backlog() - std::exchange(backlog, sink.backlog());
        if (owner.first_error_ == 0) owner.first_error_ = sink.error();
        owner.changed_();
      }) {}

Output::Output(EventLoop& loop, const OutputOptions& options, const std::function<void()>& changed)
    : loop_(loop),
      options_(options),
      changed_(changed),
      output_(*this, STDOUT_FILENO),
      error_(*this, STDERR_FILENO),
      merged_(is_same_file(STDOUT_FILENO, STDERR_FILENO)) {}

Output::Destination& Output::destination_of(Channel channel) {
  return channel == Channel::output || merged_ ? output_ : error_;
}

// To open one of mpiexec's own streams again would empty the file behind it.
Output::Destination& Output::file_named(const std::string& path) {
  if (path == "/dev/stdout") return destination_of(Channel::output);
  if (path == "/dev/stderr") return destination_of(Channel::error);
  std::error_code error;
  const fs::path whole = fs::absolute(path, error).lexically_normal();
  std::unique_ptr<Destination>& destination = files_[whole];
  if (destination) return *destination;
  fs::create_directories(whole.parent_path(), error);
  Descriptor file(
      open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_NONBLOCK | O_CLOEXEC, 0666));
  if (!file) {
    throw Failure(status::failed, "cannot write the job's output to ", path, ": ",
                  system_reason(error ? error.value() : errno));
  }
  const int descriptor = file.get();
  destination = std::make_unique<Destination>(*this, descriptor, std::move(file));
  return *destination;
}

void Output::add_process(ProcessId process, const PatternValues& values) {
  std::string label = options_.has_timestamps ? "[%T] " : "";
  if (options_.has_ranks) label += values.job == 0 ? "[%r] " : "[%g:%r] ";
  for (const Channel channel : {Channel::output, Channel::error}) {
    const Channel shown_as = options_.merges_errors ? Channel::output : channel;
    const std::string& pattern = shown_as == Channel::output ? options_.file : options_.error_file;
    Source source{.label = label + options_.label, .values = values};
    if (!pattern.empty()) source.destinations = {&file_named(expand_pattern(pattern, values))};
    if (pattern.empty() || options_.is_copied) {
      source.destinations.push_back(&destination_of(shown_as));
    }
    sources_.insert_or_assign({process, channel}, std::move(source));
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
  const std::string_view lines = std::string_view(source.held).substr(0, count);
  const std::string label = expand_pattern(source.label, source.values);
  for (Destination* destination : source.destinations) {
    const Source* before =
        std::exchange(destination->unfinished_by, lines.ends_with('\n') ? nullptr : &source);
    if (label.empty()) {
      destination->sink.write(lines);
    } else {
      const bool interrupts = before && before != &source;
      destination->sink.write(
          text(interrupts ? "\n" : "", labelled(lines, label, before != &source)));
    }
  }
  source.held.erase(0, count);
}

void Output::say(const std::string& message) {
  Destination& destination = destination_of(Channel::error);
  const bool interrupts = std::exchange(destination.unfinished_by, nullptr) != nullptr;
  destination.sink.write(text(interrupts ? "\n" : "", "mpiexec: ", message, "\n"));
}

}  // namespace tagline::launcher

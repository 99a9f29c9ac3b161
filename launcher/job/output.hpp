// Merges what the ranks print, and mpiexec's own messages, line by line, into its own
// output or into files.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "launcher/command/options.hpp"
#include "launcher/host/host.hpp"
#include "launcher/job/output_pattern.hpp"
#include "launcher/system/sink.hpp"

namespace tagline::launcher {

class Output {
 public:
  // `changed` is called when backlog() or error() may have changed.
  Output(EventLoop& loop, const OutputOptions& options, const std::function<void()>& changed);

  // Throws a Failure if a file for it cannot be made.
  void add_process(ProcessId process, const PatternValues& values);
  void print(ProcessId process, Channel channel, std::string_view bytes);
  // Shows the unfinished line, if there is one.
  void flush(ProcessId process, Channel channel);
  // "mpiexec: MESSAGE", on a line of its own.
  void say(const std::string& message);

  std::size_t backlog() const { return backlog_; }
  // The errno of the first write that failed, or zero.
  int error() const { return first_error_; }

 private:
  struct Source;
  struct Destination {
    Destination(Output& owner, int descriptor, Descriptor own_file = {});

    Descriptor file;
    Sink sink;
    std::size_t backlog = 0;                // As counted in the owner's.
    const Source* unfinished_by = nullptr;  // Who wrote the last line, if it has no end yet.
  };
  struct Source {
    std::vector<Destination*> destinations;
    std::string label;  // A pattern.
    PatternValues values;
    std::string held;  // The start of a line.
    EventLoop::Clock::time_point held_until;
    bool has_timer = false;
  };

  Destination& destination_of(Channel channel);
  Destination& file_named(const std::string& path);
  void show_when_due(Source& source);
  static void show(Source& source, std::size_t count);

  EventLoop& loop_;
  const OutputOptions& options_;
  std::function<void()> changed_;
  std::size_t backlog_ = 0;
  int first_error_ = 0;
  Destination output_;
  Destination error_;
  bool merged_;  // Both lead to the same place, so one queue has to keep their order.
  std::map<std::string, std::unique_ptr<Destination>> files_;
  std::map<std::pair<ProcessId, Channel>, Source> sources_;
};

}  // namespace tagline::launcher

// Merges what the ranks print, and mpiexec's own messages, line by line.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "launcher/host/host.hpp"
#include "launcher/system/sink.hpp"

namespace tagline::launcher {

class Output {
 public:
  // `changed` is called when backlog() or error() may have changed.
  Output(EventLoop& loop, const std::function<void()>& changed);

  // Each line of the process starts with the label.
  void add_process(ProcessId process, const std::string& label);
  void print(ProcessId process, Channel channel, std::string_view bytes);
  // Shows the unfinished line, if there is one.
  void flush(ProcessId process, Channel channel);
  // "mpiexec: MESSAGE", on a line of its own.
  void say(const std::string& message);

  std::size_t backlog() const { return output_.sink.backlog() + error_.sink.backlog(); }
  int error() const { return output_.sink.error() ? output_.sink.error() : error_.sink.error(); }

 private:
  struct Source;
  struct Destination {
    Sink sink;
    const Source* unfinished_by = nullptr;  // Who wrote the last line, if it has no end yet.
  };
  struct Source {
    Destination* destination;
    std::string label;
    std::string held;  // The start of a line.
    EventLoop::Clock::time_point held_until;
    bool has_timer = false;
  };

  Destination& destination_of(Channel channel);
  void show_when_due(Source& source);
  static void show(Source& source, std::size_t count);

  EventLoop& loop_;
  Destination output_;
  Destination error_;
  bool merged_;  // Both lead to the same place, so one queue has to keep their order.
  std::map<std::pair<ProcessId, Channel>, Source> sources_;
};

}  // namespace tagline::launcher

// Reads mpiexec's standard input for ranks that cannot inherit it, one piece for each request.
#pragma once

#include <functional>
#include <string_view>

#include "launcher/system/event_loop.hpp"

namespace tagline::launcher {

class InputRelay {
 public:
  // Gets a piece, or no bytes at the end.
  using Receiver = std::function<void(std::string_view)>;

  InputRelay(EventLoop& loop, Receiver receiver) : loop_(loop), receiver_(std::move(receiver)) {}
  ~InputRelay() { cancel(); }

  void request();
  void cancel();
  // While the job is stopped, what is typed belongs to the shell.
  void pause(bool paused);

 private:
  void read_if_ready();

  EventLoop& loop_;
  Receiver receiver_;
  bool is_requested_ = false;
  bool is_paused_ = false;
};

}  // namespace tagline::launcher

// Signals as events of the loop, and their names.
#pragma once

#include <csignal>
#include <functional>
#include <string>

#include "launcher/system/event_loop.hpp"
#include "runtime/base/descriptor.hpp"

namespace tagline::launcher {

class SignalWatch {
 public:
  // Blocks the signals, and calls the action from the loop whenever one is pending.
  SignalWatch(EventLoop& loop, const sigset_t& signals, std::function<void(int)> action);
  ~SignalWatch() { loop_.forget(descriptor_.get()); }

 private:
  EventLoop& loop_;
  Descriptor descriptor_;
};

sigset_t signal_set(std::initializer_list<int> signals);

// "signal 11 (Segmentation fault)".
std::string describe_signal(int signal);

}  // namespace tagline::launcher

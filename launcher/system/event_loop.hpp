// mpiexec has one thread, which sleeps here until a descriptor is ready or a timer is due.
#pragma once

#include <chrono>
#include <functional>
#include <map>

#include "runtime/base/descriptor.hpp"

namespace tagline::launcher {

using Duration = std::chrono::milliseconds;

class EventLoop {
 public:
  using Clock = std::chrono::steady_clock;
  using Action = std::function<void()>;
  enum class Interest { reading, writing, both };

  EventLoop();

  // Replaces any earlier watch of the descriptor. The action may be called when nothing is ready.
  void watch(int descriptor, Interest interest, Action action);
  // Call it before closing a watched descriptor.
  void forget(int descriptor);
  void after(Duration delay, Action action);

  // Waits for something to happen, and runs its actions.
  void turn();

 private:
  Descriptor epoll_;
  std::map<int, Action> watches_;
  std::multimap<Clock::time_point, Action> timers_;
};

}  // namespace tagline::launcher

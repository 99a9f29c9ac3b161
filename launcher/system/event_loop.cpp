#include "launcher/system/event_loop.hpp"

#include <sys/epoll.h>

#include <algorithm>
#include <climits>

#include "launcher/system/failure.hpp"

namespace tagline::launcher {

EventLoop::EventLoop() : epoll_(checked(epoll_create1(EPOLL_CLOEXEC), "create an event queue")) {}

void EventLoop::watch(int descriptor, Interest interest, Action action) {
  epoll_event event{};
  if (interest != Interest::writing) event.events |= EPOLLIN;
  if (interest != Interest::reading) event.events |= EPOLLOUT;
  event.data.fd = descriptor;
  const int operation = watches_.contains(descriptor) ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
  checked(epoll_ctl(epoll_.get(), operation, descriptor, &event), "watch a descriptor");
  watches_[descriptor] = std::move(action);
}

void EventLoop::forget(int descriptor) {
  if (watches_.erase(descriptor) > 0) epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, descriptor, nullptr);
}

void EventLoop::after(Duration delay, Action action) {
  timers_.emplace(Clock::now() + delay, std::move(action));
}

void EventLoop::turn() {
  int timeout = -1;
  if (!timers_.empty()) {
    const auto left = std::chrono::ceil<Duration>(timers_.begin()->first - Clock::now());
    timeout = static_cast<int>(std::clamp<Duration::rep>(left.count(), 0, INT_MAX));
  }
  constexpr int batch = 256;
  epoll_event events[batch];
  const int count = epoll_wait(epoll_.get(), events, batch, timeout);
  if (errno != EINTR) checked(count, "wait for events");
  for (int i = 0; i < count; ++i) {
    const auto found = watches_.find(events[i].data.fd);
    if (found == watches_.end()) continue;
    const Action action = found->second;  // A copy, because it may end its own watch.
    action();
  }
  // After a stop or a long turn, what became ready meanwhile goes before the timers that wait for
  // it.
  if (count < 0) return;
  const auto now = Clock::now();
  while (!timers_.empty() && timers_.begin()->first <= now) {
    timers_.extract(timers_.begin()).mapped()();
  }
}

}  // namespace tagline::launcher

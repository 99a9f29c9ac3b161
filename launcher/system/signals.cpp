#include "launcher/system/signals.hpp"

#include <sys/signalfd.h>

#include <cstring>

#include "launcher/system/failure.hpp"

namespace tagline::launcher {

SignalWatch::SignalWatch(EventLoop& loop, const sigset_t& signals, std::function<void(int)> action)
    : loop_(loop),
      descriptor_(checked(signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK), "watch signals")) {
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  loop.watch(descriptor_.get(), EventLoop::Interest::reading, [this, action = std::move(action)] {
    signalfd_siginfo pending{};
    while (read(descriptor_.get(), &pending, sizeof pending) > 0) {
      action(static_cast<int>(pending.ssi_signo));
    }
  });
}

sigset_t signal_set(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

std::string describe_signal(int signal) {
  return text("signal ", signal, " (", strsignal(signal), ")");
}

}  // namespace tagline::launcher

#include "runtime/base/scoped_state.hpp"

#include <fcntl.h>
#include <pthread.h>

namespace tagline {

SignalsBlocked::SignalsBlocked() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before_);
}

SignalsBlocked::~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

DefaultFloatingPoint::DefaultFloatingPoint() {
  std::fegetenv(&before_);
  std::fesetenv(FE_DFL_ENV);
}

DefaultFloatingPoint::~DefaultFloatingPoint() { std::fesetenv(&before_); }

DefaultProcessState::DefaultProcessState() {
  // To read from or write to one of these fails, as it would if it were closed.
  while (Descriptor spare{open("/", O_PATH | O_CLOEXEC)}) {
    if (spare.get() > STDERR_FILENO) break;
    placeholders_.push_back(std::move(spare));
  }
  before_ = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
}

DefaultProcessState::~DefaultProcessState() { freelocale(uselocale(before_)); }

}  // namespace tagline

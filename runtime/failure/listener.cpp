#include "runtime/failure/listener.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <cerrno>

#include "runtime/base/engine_lock.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/thread.hpp"

namespace tagline::failure {

Listener::Listener(NewsLink& link)
    : link_(link), socket_(link.descriptor()), stop_(eventfd(0, EFD_CLOEXEC)) {
  const auto body = [](void* self) -> void* {
    static_cast<const Listener*>(self)->run();
    return nullptr;
  };
  if (const int failure = stop_ ? start_thread(thread_, "tagline-deaths", body, this) : errno) {
    fail(ErrorClass::other,
         "cannot start the thread that hears of deaths: ", system_reason(failure));
  }
}

Listener::~Listener() {
  eventfd_write(stop_.get(), 1);
  const Unlocked unlocked;
  pthread_join(thread_, nullptr);
}

void Listener::run() const {
  for (pollfd watched[] = {{stop_.get(), POLLIN, 0}, {socket_, POLLIN, 0}};;) {
    if (poll(watched, std::size(watched), -1) < 0) continue;
    if (watched[0].revents != 0) return;
    engine_lock.enter();
    link_.read_descriptor();
    watched[1].fd = link_.descriptor();
    engine_lock.leave();
  }
}

}  // namespace tagline::failure

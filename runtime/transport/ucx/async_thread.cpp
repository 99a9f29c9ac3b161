#include "runtime/transport/ucx/async_thread.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <utility>

#include "runtime/base/engine_lock.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/log.hpp"
#include "runtime/transport/ucx/library.hpp"

#include "runtime/base/lasting.hpp"

namespace tagline {
namespace {

struct Handler {
  ucs_async_mode_t mode;
  ucs_event_set_types_t events;
  ucs_async_event_cb_t callback;
  void* argument;
  ucs_async_context_t* context;
  bool is_registered = true;
};

// The mutex is never held during a call of UCX, which may wait for its thread.
struct List {
  std::mutex mutex;
  std::map<int, Handler> handlers;
  ucs_async_context_t* context = nullptr;  // The worker's.
  ucs_async_mode_t mode{};
};

// Never destroyed, since the engine ends in an exit handler.
List& list = lasting<List>();

ucs_status_t add(ucs_async_mode_t mode, int descriptor, ucs_event_set_types_t events,
                 ucs_async_event_cb_t callback, void* argument,
                 ucs_async_context_t* context) noexcept {
  const ucs_status_t status =
      ucx.ucs_async_set_event_handler(mode, descriptor, events, callback, argument, context);
  const std::lock_guard guard(list.mutex);
  const bool is_ours = engine_lock.is_held() || (context && context == list.context);
  if (status != UCS_OK || !is_ours) return status;
  or_die([&] { list.handlers[descriptor] = {mode, events, callback, argument, context}; });
  if (context) {
    list.context = context;
    list.mode = mode;
  }
  return status;
}

ucs_status_t modify(int descriptor, ucs_event_set_types_t events) noexcept {
  if (const std::lock_guard guard(list.mutex); list.handlers.contains(descriptor)) {
    Handler& handler = list.handlers[descriptor];
    handler.events = events;
    if (!handler.is_registered) return UCS_OK;
  }
  return ucx.ucs_async_modify_handler(descriptor, events);
}

ucs_status_t remove(int descriptor, int waits) noexcept {
  if (const std::lock_guard guard(list.mutex); list.handlers.contains(descriptor)) {
    if (!list.handlers.extract(descriptor).mapped().is_registered) return UCS_OK;
  }
  return ucx.ucs_async_remove_handler(descriptor, waits);
}

// Turns one handler over to the other state, and gives it. The descriptor is negative at the end.
std::pair<int, Handler> turn_next(bool is_registered) {
  const std::lock_guard guard(list.mutex);
  for (auto& [descriptor, handler] : list.handlers) {
    if (std::exchange(handler.is_registered, is_registered) != is_registered)
      return {descriptor, handler};
  }
  return {-1, {}};
}

}  // namespace

void watch_ucx_thread() {
  for (const Imports& library : {libuct(), libucp()}) {
    library.redirect("ucs_async_set_event_handler", add);
    library.redirect("ucs_async_modify_handler", modify);
    library.redirect("ucs_async_remove_handler", remove);
  }
}

void stop_ucx_thread() noexcept {
  for (int descriptor = 0; (descriptor = turn_next(false).first) >= 0;)
    ucx.ucs_async_remove_handler(descriptor, 1);
}

void resume_ucx_thread() {
  for (;;) {
    const auto [descriptor, handler] = turn_next(true);
    if (descriptor < 0) return;
    check_ucx(ucx.ucs_async_set_event_handler(handler.mode, descriptor, handler.events,
                                              handler.callback, handler.argument, handler.context),
              "resume its thread");
  }
}

void run_ucx_handler(int descriptor) {
  ucx.ucs_async_dispatch_handlers(&descriptor, 1, UCS_EVENT_SET_EVREAD);
}

// UCX does so around any handler, so the step becomes that of a descriptor which never turns ready.
void exclude_ucx_thread(FunctionRef<void()> step) {
  if (!list.context) return step();
  const int idle = eventfd(0, EFD_CLOEXEC);
  if (idle < 0) fail(ErrorClass::other, "cannot create an eventfd: ", system_reason(errno));
  const FunctionRef<void()>* due = &step;
  const auto take_step = [](int /*descriptor*/, ucs_event_set_types_t /*events*/, void* pending) {
    if (const auto* one = std::exchange(*static_cast<decltype(due)*>(pending), nullptr)) (*one)();
  };
  const ucs_status_t status = ucx.ucs_async_set_event_handler(
      list.mode, idle, UCS_EVENT_SET_EVREAD, take_step, static_cast<void*>(&due), list.context);
  if (status == UCS_OK) {
    while (due) run_ucx_handler(idle);
    ucx.ucs_async_remove_handler(idle, 1);
  }
  close(idle);
  check_ucx(status, "watch a descriptor");
}

}  // namespace tagline

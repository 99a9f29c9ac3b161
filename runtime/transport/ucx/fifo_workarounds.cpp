#include "runtime/transport/ucx/fifo_workarounds.hpp"

#include <atomic>
#include <cstdint>
#include <cstring>
#include <utility>

#include "runtime/transport/ucx/library.hpp"

namespace tagline {
namespace {

[[gnu::always_inline]] inline void refresh_tail(uct_ep_h endpoint) {
  constexpr std::uint64_t oldest = 1 << 30;
  FifoSendingEnd* end = FifoSendingEnd::of(endpoint);
  if (rarely(!end)) return;
  const std::uint64_t head = end->control->head & ~FifoControl::is_armed;
  if (head - end->cached_tail > oldest) end->cached_tail = head - oldest;
}

// The transports to shared memory all have the same operations.
template <auto operation, class Result, class... Arguments>
void guard(uct_iface_ops_t& operations, Result (*send)(uct_ep_h, Arguments...)) {
  static Result (*original)(uct_ep_h, Arguments...) = nullptr;
  original = send;
  operations.*operation = [](uct_ep_h endpoint, Arguments... arguments) {
    refresh_tail(endpoint);
    return original(endpoint, arguments...);
  };
}

void hide_head(uct_iface_h interface, const FifoReceivingEnd& end) {
  static std::size_t end_at = 0;
  static unsigned (*original)(uct_iface_h) = nullptr;
  end_at = reinterpret_cast<const char*>(&end) - reinterpret_cast<const char*>(interface);
  original = interface->ops.iface_progress;
  interface->ops.iface_progress = [](uct_iface_h polled) {
    FifoControl*& control =
        reinterpret_cast<FifoReceivingEnd*>(reinterpret_cast<char*>(polled) + end_at)->control;
    FifoControl copy;
    copy.head = INT64_MAX;
    copy.tail = 0;
    FifoControl* real = std::exchange(control, &copy);
    const unsigned events = original(polled);
    control = real;
    if (copy.tail != 0) std::atomic_ref(real->tail).store(copy.tail, std::memory_order_release);
    return events;
  };
}

}  // namespace

void work_around_fifo(uct_iface* interface, const FifoReceivingEnd* end) {
  if (strverscmp(ucx.ucp_get_version_string(), "1.19") >= 0) return;
  uct_iface_ops_t& operations = interface->ops;
  guard<&uct_iface_ops_t::ep_am_short>(operations, operations.ep_am_short);
  guard<&uct_iface_ops_t::ep_am_short_iov>(operations, operations.ep_am_short_iov);
  guard<&uct_iface_ops_t::ep_am_bcopy>(operations, operations.ep_am_bcopy);
  if (end) hide_head(interface, *end);
}

}  // namespace tagline

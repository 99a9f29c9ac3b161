#include "runtime/transport/ucx/fifo_workarounds.hpp"

#include <malloc.h>

#include <atomic>
#include <cstdint>
#include <cstring>
#include <utility>

#include "runtime/transport/shm/single_copy.hpp"
#include "runtime/transport/ucx/library.hpp"

namespace tagline {
namespace {

// What follows the common part of an endpoint to shared memory, in all those versions.
struct RingEnd {
  const volatile std::uint64_t* head;
  const void* slots;  // They start within a page of the head.
  std::uint64_t cached_tail;
};

[[gnu::always_inline]] inline void refresh_tail(uct_ep_h endpoint) {
  constexpr std::uint64_t is_armed = 1ULL << 63;
  constexpr std::uint64_t oldest = 1 << 30;
  // The common part is one pointer, or two in a build with statistics.
  auto* words = reinterpret_cast<std::uintptr_t*>(endpoint) + 1;
  if (words[1] - words[0] > 4096) ++words;
  RingEnd& end = *reinterpret_cast<RingEnd*>(words);
  const std::uint64_t head = *end.head & ~is_armed;
  if (head - end.cached_tail > oldest) end.cached_tail = head - oldest;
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

struct FifoControl {
  std::uint64_t head;
  std::uint64_t signal_address[15];
  std::uint64_t tail;
};

// A new interface has its FIFO's control, its first slot, the slot to read next, and that one's
// number in a row. One that lacks this pattern is left alone.
void hide_head(uct_iface_h interface) {
  static std::size_t control_at = 0;
  static unsigned (*original)(uct_iface_h) = nullptr;
  const auto* words = reinterpret_cast<const std::uintptr_t*>(interface);
  const std::size_t count = malloc_usable_size(interface) / sizeof *words;
  std::size_t at = sizeof *interface / sizeof *words;
  while (at + 3 < count &&
         (words[at + 1] - words[at] != 192 || words[at + 2] != words[at + 1] || words[at + 3] != 0))
    ++at;
  if (at + 3 >= count) return;
  control_at = at;
  original = interface->ops.iface_progress;
  interface->ops.iface_progress = [](uct_iface_h polled) {
    FifoControl*& control = reinterpret_cast<FifoControl**>(polled)[control_at];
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

ucs_status_t open_interface(uct_md_h domain, uct_worker_h worker,
                            const uct_iface_params_t* parameters, const uct_iface_config_t* config,
                            uct_iface_h* interface) noexcept {
  const ucs_status_t status = ucx.uct_iface_open(domain, worker, parameters, config, interface);
  if (status != UCS_OK || parameters->open_mode != UCT_IFACE_OPEN_MODE_DEVICE) return status;
  const std::string_view name = parameters->mode.device.tl_name;
  if (name == "sysv" || name == "posix" || name == "xpmem") {
    uct_iface_ops_t& operations = (*interface)->ops;
    guard<&uct_iface_ops_t::ep_am_short>(operations, operations.ep_am_short);
    guard<&uct_iface_ops_t::ep_am_short_iov>(operations, operations.ep_am_short_iov);
    guard<&uct_iface_ops_t::ep_am_bcopy>(operations, operations.ep_am_bcopy);
    // The search in it reads padding too, which valgrind would report.
    if (!ProcessIdentity::own().is_under_valgrind) hide_head(*interface);
  }
  return status;
}

}  // namespace

void install_fifo_workarounds() {
  if (strverscmp(ucx.ucp_get_version_string(), "1.19") >= 0) return;
  libucp().redirect("uct_iface_open", open_interface);
}

}  // namespace tagline

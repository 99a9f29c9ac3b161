#include "runtime/transport/ucx/fifo_prefetch.hpp"

#include "runtime/transport/ucx/library.hpp"

namespace tagline {
namespace {

constexpr std::uint32_t cache_line = 64;
// The receiver polls the very next slot, and would take its first line back.
constexpr std::uint64_t slots_ahead = 3;

constinit uct_ep_am_short_func_t send_short = nullptr;
// Names a FIFO and its head. Threads of another user of UCX never come here.
constinit std::uintptr_t expected_head = 0;

#ifdef __x86_64__
[[gnu::target("prfchw")]]
#endif
ucs_status_t send_and_prefetch(uct_ep_h endpoint, std::uint8_t handler, std::uint64_t header,
                               const void* data, unsigned length) {
  const ucs_status_t status = send_short(endpoint, handler, header, data, length);
  const FifoSendingEnd* end = FifoSendingEnd::of(endpoint);
  if (rarely(!end)) return status;
  const std::uint64_t head = end->control->head;
  const std::uintptr_t found = reinterpret_cast<std::uintptr_t>(end->slots) + head;
  if (std::exchange(expected_head, found + 1) != found) return status;
  const char* line = end->slots + (head + slots_ahead - 1) % fifo_slots * fifo_slot_bytes;
  const char* const last = line + FifoSlot::header_bytes + sizeof header + length;
  do {
    __builtin_prefetch(line, 1);
  } while ((line += cache_line) < last);
  return status;
}

}  // namespace

void prefetch_for_senders(uct_iface* interface) {
  send_short = std::exchange(interface->ops.ep_am_short, send_and_prefetch);
}

}  // namespace tagline

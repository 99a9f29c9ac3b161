#include "runtime/transport/ucx/fifo.hpp"

#include <malloc.h>

#include <atomic>
#include <utility>
#include "runtime/transport/shm/single_copy.hpp"
#include "runtime/transport/ucx/fifo_prefetch.hpp"
#include "runtime/transport/ucx/fifo_workarounds.hpp"
#include "runtime/transport/ucx/library.hpp"
#include "runtime/transport/ucx/wireup_workaround.hpp"

namespace tagline {
namespace {

struct OpenedFifos {
  bool have_own_shape = false;
  int count = 0;
  AdoptedFifo latest;
};
constinit OpenedFifos opened_fifos;

ucs_status_t open_interface(uct_md_h domain, uct_worker_h worker,
                            const uct_iface_params_t* parameters, const uct_iface_config_t* config,
                            uct_iface_h* interface) noexcept {
  const ucs_status_t status = ucx.uct_iface_open(domain, worker, parameters, config, interface);
  if (status != UCS_OK || parameters->open_mode != UCT_IFACE_OPEN_MODE_DEVICE) return status;
  const std::string_view name = parameters->mode.device.tl_name;
  if (name == "tcp") work_around_broken_wireup(*interface);
  if (name != "sysv" && name != "posix" && name != "xpmem") return status;
  FifoReceivingEnd* end = FifoReceivingEnd::of(*interface);
  work_around_fifo(*interface, end);
  if (opened_fifos.have_own_shape) prefetch_for_senders(*interface);
  opened_fifos.latest = {true, end, *interface};
  ++opened_fifos.count;
  return status;
}

}  // namespace

FifoReceivingEnd* FifoReceivingEnd::of(uct_iface* interface) {
  // The search reads padding too, which valgrind would report.
  if (ProcessIdentity::own().is_under_valgrind) return nullptr;
  auto* words = reinterpret_cast<std::uintptr_t*>(interface);
  const std::size_t count = malloc_usable_size(interface) / sizeof *words;
  for (std::size_t at = sizeof *interface / sizeof *words; at + 3 < count; ++at) {
    if (words[at + 1] - words[at] == FifoControl::padded_bytes && words[at + 2] == words[at + 1] &&
        words[at + 3] == 0) {
      return reinterpret_cast<FifoReceivingEnd*>(words + at);
    }
  }
  return nullptr;
}

void adopt_fifos(bool has_own_shape) {
  opened_fifos = {has_own_shape};
  libucp().redirect("uct_iface_open", open_interface);
}

// Another user of UCX in this process may open more, with a shape of its own.
AdoptedFifo finish_adopting_fifos() {
  const bool is_known =
      std::exchange(opened_fifos.have_own_shape, false) && opened_fifos.count == 1;
  return is_known ? opened_fifos.latest : AdoptedFifo{opened_fifos.count > 0};
}

std::uint64_t AdoptedFifo::claimed() const {
  return end ? std::atomic_ref(end->control->head).load() & ~FifoControl::is_armed : 0;
}

// UCP numbers its handlers from the bottom, and leaves the last one free.
void AdoptedFifo::fill_next_slot() const {
  constexpr std::uint8_t handler = UCT_AM_ID_MAX - 1;
  const auto ignore = [](void*, void*, std::size_t, unsigned) { return UCS_OK; };
  check_ucx(ucx.uct_iface_set_am_handler(interface, handler, ignore, nullptr, 0),
            "repair its FIFO");
  auto& slot = *const_cast<volatile FifoSlot*>(end->next);
  slot.handler = handler;
  slot.length = 0;
  slot.flags = FifoSlot::is_inline | end->next_number / fifo_slots % 2;
}

}  // namespace tagline

#include "runtime/gpu/staging.hpp"

#include <algorithm>
#include <map>

#include "runtime/base/lasting.hpp"

namespace tagline::gpu {

Staging& Staging::of(Queue& queue) {
  return lasting<std::map<Queue*, Staging>>().try_emplace(&queue, queue).first->second;
}

Staging::Staging(Queue& queue) : queue_(queue), memory_(std::make_unique_for_overwrite<Memory>()) {
  queue.pin(memory_.get(), sizeof(Memory));
  for (Slot& slot : slots_) slot.memory = memory_->slots[event_of(slot)];
}

Staging::Slot& Staging::take() {
  Slot& slot = *std::ranges::min_element(slots_, {}, &Slot::last_use);
  slot.contents = {};
  slot.last_use = ++uses_;
  wait_for(slot);
  return slot;
}

Staging::Slot* Staging::find(std::uint64_t transfer, std::int64_t offset) {
  for (Slot& slot : slots_) {
    const Contents& held = slot.contents;
    if (held.transfer != transfer || offset < held.begin || offset >= held.end) continue;
    slot.last_use = ++uses_;
    return &slot;
  }
  return nullptr;
}

void Staging::occupy(Slot& slot) {
  queue_.record(event_of(slot));
  slot.is_busy = true;
}

void Staging::wait_for(Slot& slot) {
  if (!slot.is_busy) return;
  queue_.wait_for(event_of(slot));
  slot.is_busy = false;
}

}  // namespace tagline::gpu

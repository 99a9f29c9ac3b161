#include "runtime/check/window_memory.hpp"

#include "runtime/check/bounds.hpp"
#include "runtime/check/memory_map.hpp"
#include "runtime/check/variables.hpp"
#include "runtime/datatype/gpu_buffer.hpp"

namespace tagline::check {

WindowMemory::WindowMemory(Span span, Site& site)
    : span_(span), site_(&site), was_in_live_frame_(!is_in_dead_frame(span.start)) {
  Footprint footprint;
  footprint.add(located(byte_buffer(reinterpret_cast<void*>(span.start),
                                    static_cast<std::int64_t>(span.end - span.start))));
  is_on_gpu_ = footprint.is_on_gpu();
  check_bounds(footprint, false, site);
  block_ = heap_block_at(span.start);
}

void WindowMemory::check_alive() const {
  if (is_on_gpu_) return;
  const char* fate = nullptr;
  if (protection_of(span_, Protection::inaccessible) == Protection::unmapped ||
      (block_ && has_been_freed(*block_))) {
    fate = "has been freed";
  } else if (was_in_live_frame_ && is_in_dead_frame(span_.start)) {
    fate = "belongs to a function that has returned";
  } else {
    return;
  }
  accuse(text("a window's memory ", fate),
         {own_part(*site_, "gave it to the window"),
          own_part(standing().sites.current(), "comes afterwards")});
}

}  // namespace tagline::check

#include "libmpi/support/handles.hpp"

#include <span>

#include "libmpi/support/process_state.hpp"

namespace tagline {

// A table outlives every use of MPI, since info objects and error handlers do.
void HandleTable::refill() {
  const std::uint32_t size = mask_ + 1;
  if (resting_ > (mask_ == number_mask ? 0 : size / 2)) {
    first_free_ = std::exchange(first_resting_, 0);
    resting_ = 0;
    return;
  }
  if (mask_ == number_mask)
    fail(ErrorClass::other, "more than ", mask_, " handles of one kind exist; free some");

  // Each slot's numbers are now shared between two.
  auto* doubled = new Slot[2 * std::size_t{size}];
  mask_ = 2 * size - 1;
  for (const Slot& old : std::span(slots_, size)) {
    const std::uint32_t next = (old.number + size) & number_mask;
    doubled[old.number & mask_] = old;
    doubled[next & mask_] = {nullptr, next, 0};
  }
  if (slots_ != &no_slot) delete[] slots_;
  slots_ = doubled;
  first_resting_ = resting_ = 0;
  for (std::uint32_t index = mask_; index > 0; --index) {
    if (!slots_[index].object) slots_[index].others = std::exchange(first_free_, index);
  }
}

void HandleTable::invalidate(FunctionRef<bool(Object&)> has_ended) {
  auto& invalidated = process_state().invalidated_objects;
  for (const Slot& slot : std::span(slots_, mask_ + 1)) {
    if (slot.object && has_ended(*slot.object)) vacate(*invalidated.emplace_back(slot.object));
  }
}

}  // namespace tagline

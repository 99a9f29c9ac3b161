#include "libmpi/support/handles.hpp"

#include <cstdlib>
#include <new>

namespace tagline {

// A table outlives every use of MPI, since info objects and error handlers do.
void HandleTable::grow() {
  const std::uint32_t size = size_ == 0 ? 64 : 2 * size_;
  if (size > 1U << index_bits) {
    fail(ErrorClass::other, "more than ", size_ - 1, " handles of one kind exist; free some");
  }
  void* memory = std::realloc(slots_, size * sizeof(Slot));
  if (!memory) throw std::bad_alloc();
  slots_ = static_cast<Slot*>(memory);
  for (std::uint32_t index = size_; index < size; ++index) {
    slots_[index] = {nullptr, 0, (index + 1) % size};
  }
  first_free_ = size_ == 0 ? 1 : size_;
  size_ = size;
}

}  // namespace tagline

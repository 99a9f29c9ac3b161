#include "libmpi/fortran/section_copies.hpp"

#include <algorithm>
#include <cstring>

#include "libmpi/fortran/section.hpp"
#include "runtime/datatype/gpu_buffer.hpp"

namespace tagline::fortran {

void* SectionCopies::add(const Descriptor& descriptor, bool is_output) {
  const Section section(descriptor);
  Copy added{descriptor.base, located({descriptor.base, 1, &section.whole()}).type,
             descriptor.element_size};
  added.bytes.resize(added.type->size());
  if (is_output) added.original.resize(added.bytes.size());
  added.fill();
  return copies_.emplace_back(std::move(added)).bytes.data();
}

void SectionCopies::copy_in() noexcept {
  for (Copy& one : copies_) one.fill();
}

void SectionCopies::copy_out() noexcept {
  for (const Copy& one : copies_) one.write_changes();
}

void SectionCopies::Copy::fill() noexcept {
  pack({base, 1, type.get()}, 0, bytes.data(), type->size());
  std::copy_n(bytes.begin(), original.size(), original.begin());
}

void SectionCopies::Copy::write_changes() const noexcept {
  const std::int64_t size = std::ssize(original);
  for (std::int64_t first = 0; first < size;) {
    std::int64_t end = first;
    while (end < size && std::memcmp(&bytes[end], &original[end], element_size) != 0) {
      end += element_size;
    }
    if (end > first) unpack({base, 1, type.get()}, first, &bytes[first], end - first);
    first = end + element_size;
  }
}

}  // namespace tagline::fortran

// Contiguous copies of array sections, for the buffers that no datatype of their own describes:
// the two of a reduction share one, and the blocks of a gather lie at multiples of its extent.
#pragma once

#include <vector>

#include "libmpi/fortran/descriptor.hpp"
#include "runtime/coll/operation.hpp"

namespace tagline::fortran {

class SectionCopies final : public coll::Staging {
 public:
  // Gives the address of the copy, which is filled.
  void* add(const Descriptor& descriptor, bool is_output);

  void copy_in() noexcept override;
  // Writes only the elements that the call has changed. The program may be using the others.
  void copy_out() noexcept override;

 private:
  struct Copy {
    void fill() noexcept;
    void write_changes() const noexcept;

    void* base;
    Ref<const Datatype> type;
    std::int64_t element_size;
    std::vector<std::byte> bytes;
    std::vector<std::byte> original;  // Empty unless it is an output.
  };

  std::vector<Copy> copies_;
};

}  // namespace tagline::fortran

// An array section with gaps. A count and a datatype apply to it as if its elements lay in a row,
// in a "virtual contiguous buffer" (MPI 5.0, 19.1.12). This finds where those bytes really are.
#pragma once

#include <vector>

#include "libmpi/fortran/descriptor.hpp"
#include "runtime/datatype/constructors.hpp"

namespace tagline::fortran {

class Section {
 public:
  explicit Section(const Descriptor& descriptor);

  // All its bytes, as one element of a datatype.
  const Datatype& whole() const { return *blocks_.back(); }

  // A committed type of which one element is the data that `count` of `type` name. It throws if
  // they reach outside the section.
  Ref<Datatype> type_of(std::int64_t count, const Datatype& type) const;
  // The same for one of several partitions, with the extent that leads to the next. It also throws
  // if they do not all have the same shape.
  Ref<Datatype> type_of_partition(int partitions, std::int64_t count, const Datatype& type) const;

 private:
  struct Axis {
    std::int64_t extent;
    std::int64_t stride;
  };

  void require_room(const Datatype& data) const;
  void add_layout(TypeBuilder& builder, std::int64_t offset, const Layout& layout) const;
  void add_range(TypeBuilder& builder, std::size_t axis, std::int64_t displacement,
                 std::int64_t offset, std::int64_t length) const;

  std::vector<Axis> axes_;                   // The first counts bytes, and changes fastest.
  std::vector<Ref<const Datatype>> blocks_;  // What one step along each axis holds, and the whole.
};

}  // namespace tagline::fortran

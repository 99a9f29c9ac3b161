#include "libmpi/fortran/section.hpp"

#include <algorithm>

#include "runtime/base/error.hpp"

namespace tagline::fortran {

Section::Section(const Descriptor& descriptor) : axes_{{descriptor.element_size, 1}} {
  for (int i = 0; i < descriptor.rank; ++i) {
    const Axis axis{descriptor.dimensions[i].extent(), descriptor.stride_in_bytes(i)};
    if (axis.extent == 1 || axis.stride == axes_.back().extent * axes_.back().stride) {
      axes_.back().extent *= axis.extent;
    } else {
      axes_.push_back(axis);
    }
  }
  blocks_.emplace_back(&predefined_type(Predefined::byte));
  for (const Axis& axis : axes_) {
    blocks_.emplace_back(make_vector(axis.extent, 1, axis.stride, *blocks_.back()));
  }
}

void Section::require_room(const Datatype& data) const {
  const std::int64_t first = data.true_lower_bound();
  const std::int64_t end = first + data.true_extent();
  if (first >= 0 && end <= whole().size()) return;
  fail(ErrorClass::buffer, "the count and datatype name bytes ", first, " to ", end - 1,
       " of an array section that has ", whole().size());
}

Ref<Datatype> Section::type_of(std::int64_t count, const Datatype& type) const {
  const Ref<Datatype> data = make_contiguous(count, type);
  require_room(*data);
  TypeBuilder builder;
  add_layout(builder, data->map().placed.displacement, *data->map().placed.layout);

  // The bytes have moved, but they are the same elements.
  TypeMap map = builder.finish()->map();
  map.signature = data->map().signature;
  map.element = data->element();
  map.basic_elements = data->map().basic_elements;
  map.external_size = data->map().external_size;
  auto placed = make<Datatype>(std::move(map));
  placed->commit();
  return placed;
}

Ref<Datatype> Section::type_of_partition(int partitions, std::int64_t count,
                                         const Datatype& type) const {
  require_room(*make_contiguous(checked_product(partitions, count), type));
  const std::int64_t bytes = count * type.extent();
  const std::int64_t step = blocks_[axes_.size() - 1]->size();
  if (partitions > 1 && bytes % step != 0) {
    fail(ErrorClass::buffer, "a partition of ", bytes, " bytes ends inside a row of the array ",
         "section; make it a multiple of ", step, " bytes");
  }
  auto partition = make_resized(*type_of(count, type), 0, bytes / step * axes_.back().stride);
  partition->commit();
  return partition;
}

void Section::add_layout(TypeBuilder& builder, std::int64_t offset, const Layout& layout) const {
  const std::size_t last_axis = axes_.size() - 1;
  if (layout.kind == Layout::Kind::run)
    return add_range(builder, last_axis, 0, offset, layout.size);
  if (layout.kind == Layout::Kind::strided) {
    for (std::int64_t i = 0; i < layout.count; ++i) {
      add_layout(builder, offset + i * layout.stride, *layout.inner);
    }
    return;
  }
  for (std::size_t i = 0; i < layout.entries.size(); ++i) {
    const auto [displacement, end] = layout.entries[i];
    if (const Layout* part = layout.part(i)) {
      add_layout(builder, offset + displacement, *part);
    } else {
      add_range(builder, last_axis, 0, offset + displacement, end - layout.start_of(i));
    }
  }
}

// A range is the end of one step along the axis, some whole steps, and the start of another.
void Section::add_range(TypeBuilder& builder, std::size_t axis, std::int64_t displacement,
                        std::int64_t offset, std::int64_t length) const {
  const Datatype& block = *blocks_[axis];
  const std::int64_t stride = axes_[axis].stride;
  while (length > 0) {
    const std::int64_t place = displacement + offset / block.size() * stride;
    const std::int64_t inside = offset % block.size();
    const std::int64_t steps = inside == 0 ? length / block.size() : 0;
    const std::int64_t taken =
        steps > 0 ? steps * block.size() : std::min(length, block.size() - inside);
    if (steps > 0) {
      builder.add_strided(place, steps, stride, block);
    } else {
      add_range(builder, axis - 1, place, inside, taken);
    }
    offset += taken;
    length -= taken;
  }
}

}  // namespace tagline::fortran

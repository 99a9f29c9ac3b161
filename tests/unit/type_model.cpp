#include "tests/unit/type_model.hpp"

#include <algorithm>

#include "runtime/datatype/constructors.hpp"

namespace tagline::test {
namespace {

using std::int64_t;

// The part of a 3-D array whose indices `is_taken(axis, index)` accepts.
template <class Axis, class Predicate>
TypeModel part_of_array(const Axis (&axes)[3], const TypeModel& old, Predicate is_taken) {
  TypeModel model;
  const int64_t total = axes[0].size * axes[1].size * axes[2].size;
  const int64_t extent = old.extent();
  for (int64_t i = 0; i < total; ++i) {
    if (is_taken(axes[2], i % axes[2].size) && is_taken(axes[1], i / axes[2].size % axes[1].size) &&
        is_taken(axes[0], i / axes[2].size / axes[1].size)) {
      model.append(old, i * extent);
    }
  }
  model.resize(0, total * extent);
  return model;
}

void append_block(TypeModel& model, int64_t displacement, int64_t length, const TypeModel& old) {
  const int64_t extent = old.extent();
  for (int64_t i = 0; i < length; ++i) model.append(old, displacement + i * extent);
}

}  // namespace

void TypeModel::append(const TypeModel& other, int64_t shift) {
  for (const Element& e : other.elements) elements.push_back({e.displacement + shift, e.size});
  for (const int64_t marker : other.lower_markers) lower_markers.push_back(marker + shift);
  for (const int64_t marker : other.upper_markers) upper_markers.push_back(marker + shift);
}

void TypeModel::resize(int64_t lower_bound, int64_t extent) {
  lower_markers = {lower_bound};
  upper_markers = {lower_bound + extent};
}

int64_t TypeModel::true_lower_bound() const {
  int64_t lowest = elements.empty() ? 0 : INT64_MAX;
  for (const Element& element : elements) lowest = std::min(lowest, element.displacement);
  return lowest;
}

int64_t TypeModel::true_extent() const {
  int64_t end = elements.empty() ? 0 : INT64_MIN;
  for (const Element& element : elements) end = std::max(end, element.displacement + element.size);
  return end - true_lower_bound();
}

int64_t TypeModel::lower_bound() const {
  if (lower_markers.empty()) return true_lower_bound();
  return *std::min_element(lower_markers.begin(), lower_markers.end());
}

int64_t TypeModel::extent() const {
  if (!upper_markers.empty()) {
    return *std::max_element(upper_markers.begin(), upper_markers.end()) - lower_bound();
  }
  int64_t alignment = 1;
  for (const Element& element : elements) alignment = std::max(alignment, element.size);
  return (std::max(true_extent(), least_extent) + alignment - 1) / alignment * alignment;
}

std::vector<int64_t> TypeModel::bytes(int64_t count) const {
  TypeModel row;
  append_block(row, 0, count, *this);
  std::vector<int64_t> all;
  for (const Element& element : row.elements) {
    for (int64_t i = 0; i < element.size; ++i) all.push_back(element.displacement + i);
  }
  return all;
}

int64_t TypeGenerator::between(int64_t lowest, int64_t highest) {
  return lowest + static_cast<int64_t>(random_() % static_cast<unsigned>(highest - lowest + 1));
}

ModelledType TypeGenerator::nested(int depth) {
  if (depth == 0) return basic();
  const int64_t kind = between(0, 8);
  if (kind <= 1) return structure(depth);
  ModelledType old = nested(depth - 1);
  if (old.model.elements.size() > 200 || std::abs(old.model.extent()) > 4000) return old;
  switch (kind) {
    case 2: return indexed(old);
    case 3: return resized(old);
    case 4: return subarray(old);
    case 5: return distributed(old);
    case 6: return {make_duplicate(*old.type), old.model};
    default: return vector(old);
  }
}

ModelledType TypeGenerator::basic() {
  using enum Predefined;
  switch (between(0, 6)) {
    case 0: return {&predefined_type(c_char), {{{0, 1}}}};
    case 1: return {&predefined_type(c_short), {{{0, 2}}}};
    case 2: return {&predefined_type(c_int), {{{0, 4}}}};
    case 3: return {&predefined_type(c_double), {{{0, 8}}}};
    case 4: return {&predefined_type(integer16), {{{0, 16}}}};
    case 5: return {&predefined_type(short_int), {{{0, 2}, {4, 4}}}};
    default: return {&predefined_type(double_int), {{{0, 8}, {8, 4}}}};
  }
}

ModelledType TypeGenerator::vector(const ModelledType& old) {
  const int64_t count = between(0, 10);
  const int64_t length = between(0, 9) == 0 ? between(0, 12) : between(1, 3);
  const int64_t stride =
      between(0, 3) == 0 ? between(-70, 70) : between(-4, 6) * old.model.extent();
  ModelledType result{make_vector(count, length, stride, *old.type), {}};
  for (int64_t i = 0; i < count; ++i) append_block(result.model, i * stride, length, old.model);
  if (count > 0 && !result.model.elements.empty()) {
    result.model.least_extent = (count - 1) * std::abs(stride) + length * old.model.extent();
  }
  return result;
}

ModelledType TypeGenerator::indexed(const ModelledType& old) {
  TypeBuilder builder;
  TypeModel model;
  const bool is_regular = between(0, 2) == 0;
  int64_t place = between(-3, 3);
  for (int64_t blocks = between(0, 20); blocks > 0; --blocks) {
    const int64_t length = is_regular ? 2 : between(0, 3);
    builder.add(place * old.model.extent(), length, *old.type);
    append_block(model, place * old.model.extent(), length, old.model);
    place += length + (is_regular ? 1 : between(0, 2));
  }
  return {builder.finish(), model};
}

ModelledType TypeGenerator::structure(int depth) {
  TypeBuilder builder;
  TypeModel model;
  int64_t place = between(-20, 20);
  for (int64_t members = between(1, 4); members > 0; --members) {
    const ModelledType member = nested(static_cast<int>(between(0, depth - 1)));
    const int64_t length = between(0, 3);
    builder.add(place, length, *member.type);
    append_block(model, place, length, member.model);
    place += length * member.model.extent() + between(0, 1) * between(0, 9);
  }
  return {builder.finish(), model};
}

ModelledType TypeGenerator::resized(const ModelledType& old) {
  const int64_t lower_bound = between(-9, 9);
  const int64_t extent = between(-1, 2) * old.model.true_extent() + between(0, 1) * between(0, 5);
  ModelledType result{make_resized(*old.type, lower_bound, extent), old.model};
  result.model.resize(lower_bound, extent);
  return result;
}

ModelledType TypeGenerator::subarray(const ModelledType& old) {
  SubarrayAxis axes[3];
  for (SubarrayAxis& axis : axes) {
    axis.size = between(1, 4);
    axis.subsize = between(1, axis.size);
    axis.start = between(0, axis.size - axis.subsize);
  }
  return {make_subarray(axes, *old.type),
          part_of_array(axes, old.model, [](const SubarrayAxis& axis, int64_t index) {
            return index >= axis.start && index < axis.start + axis.subsize;
          })};
}

ModelledType TypeGenerator::distributed(const ModelledType& old) {
  DistributedAxis axes[3];
  for (DistributedAxis& axis : axes) {
    axis = {between(1, 7), between(1, 3), between(1, 2), 0};
    axis.coordinate = between(0, axis.processes - 1);
  }
  return {make_distributed_array(axes, *old.type),
          part_of_array(axes, old.model, [](const DistributedAxis& axis, int64_t index) {
            return index / axis.block % axis.processes == axis.coordinate;
          })};
}

}  // namespace tagline::test

#include <algorithm>

#include "runtime/datatype/datatype.hpp"

namespace tagline {

constinit Datatype* predefined_types[predefined_type_count] = {};

namespace {

struct PairMembers {
  Predefined value;
  Predefined index;
};

PairMembers members_of(Predefined pair) {
  using enum Predefined;
  switch (pair) {
    case float_int: return {c_float, c_int};
    case double_int: return {c_double, c_int};
    case long_int: return {c_long, c_int};
    case short_int: return {c_short, c_int};
    case long_double_int: return {long_double, c_int};
    case two_real: return {real, real};
    case two_double_precision: return {double_precision, double_precision};
    case two_integer: return {integer, integer};
    default: return {c_int, c_int};
  }
}

TypeMap map_of(Predefined which) {
  const PredefinedTraits& traits = traits_of(which);
  TypeMap map;
  map.size = map.extent = map.true_extent = traits.size();
  map.alignment = std::max(size_of(traits.value), size_of(traits.index));
  map.basic_elements = 1;
  map.external_size = static_cast<std::uint8_t>(traits.external_size);
  LayoutBuilder layout;
  layout.add_run(0, map.size - size_of(traits.index));
  if (traits.family == Family::pair) {
    // A C structure of two members: each gets the room of the larger one.
    const auto [value, index] = members_of(which);
    layout.add_run(map.alignment, size_of(traits.index));
    map.extent = 2 * map.alignment;
    map.true_extent = map.alignment + size_of(traits.index);
    map.basic_elements = 2;
    map.signature = {{1, &predefined_type(value)}, {1, &predefined_type(index)}};
  }
  map.placed = layout.finish();
  return map;
}

[[gnu::constructor(200)]] void make_predefined_types() {
  for (std::size_t i = 0; i < predefined_type_count; ++i) {
    const auto which = static_cast<Predefined>(i);
    predefined_types[i] = Datatype::make_predefined(which, map_of(which)).detach();
  }
}

}  // namespace
}  // namespace tagline

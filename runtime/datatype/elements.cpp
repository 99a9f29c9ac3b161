#include "runtime/datatype/elements.hpp"

#include <algorithm>

#include "runtime/datatype/constructors.hpp"

namespace tagline {
namespace {

using Measure = std::int64_t TypeMap::*;

// Measures the start of an endless row of `type` in another unit.
std::optional<std::int64_t> convert(const Datatype& type, std::int64_t amount, Measure from,
                                    Measure to) {
  const TypeMap& map = type.map();
  if (map.size == 0) return 0;
  std::int64_t result = checked_product(amount / map.*from, map.*to);
  amount %= map.*from;
  if (amount == 0) return result;
  for (const SignatureTerm& term : map.signature) {
    const std::int64_t taken = std::min(amount, term.count * term.type->map().*from);
    const auto part = convert(*term.type, taken, from, to);
    if (!part) break;
    result += *part;
    amount -= taken;
    if (amount == 0) return result;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::int64_t> basic_elements_in(const Datatype& type, std::int64_t bytes) {
  return convert(type, bytes, &TypeMap::size, &TypeMap::basic_elements);
}

std::int64_t bytes_of_basic_elements(const Datatype& type, std::int64_t elements) {
  return convert(type, elements, &TypeMap::basic_elements, &TypeMap::size).value_or(0);
}

}  // namespace tagline

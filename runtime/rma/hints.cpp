#include "runtime/rma/hints.hpp"

#include <unistd.h>

#include <bit>

#include "runtime/base/text.hpp"
#include "runtime/gpu/memory_kinds.hpp"

namespace tagline::rma {
namespace {

bool is_boolean(std::string_view value) { return value == "true" || value == "false"; }

bool is_count(std::string_view value) { return parse_integer(value).value_or(-1) >= 0; }

bool is_op_rule(std::string_view value) { return value == "same_op" || value == "same_op_no_op"; }

bool is_ordering(std::string_view value) {
  if (value == "none") return true;
  for (;; value.remove_prefix(4)) {
    const std::string_view item = value.substr(0, value.find(','));
    if (item != "rar" && item != "raw" && item != "war" && item != "waw") return false;
    if (item == value) return true;
  }
}

// Processes map a region at different addresses, which agree only within a page.
bool is_alignment(std::string_view value) {
  const auto bytes = static_cast<std::uint64_t>(parse_integer(value).value_or(0));
  return std::has_single_bit(bytes) && bytes <= static_cast<std::uint64_t>(getpagesize());
}

struct Definition {
  const char* key;
  const char* fallback;  // Null if the hint is reported only when given.
  bool (*accepts)(std::string_view value);
};

constexpr Definition promises[] = {
    {"no_locks", "false", is_boolean},
    {"accumulate_ordering", "rar,raw,war,waw", is_ordering},
    {"accumulate_ops", "same_op_no_op", is_op_rule},
    {"mpi_accumulate_granularity", "0", is_count},
    {"same_size", "false", is_boolean},
    {"same_disp_unit", "false", is_boolean},
    {"mpi_assert_memory_alloc_kinds", nullptr, are_supported_memory_kinds},
};
constexpr Definition alignment_hint{"mpi_minimum_memory_alignment", nullptr, is_alignment};
constexpr Definition gaps_hint{"alloc_shared_noncontig", "false", is_boolean};
constexpr Definition region_hint{"tagline_ranks_per_region", nullptr, is_count};

void adopt(Info& values, const Definition& hint, const Info* given) {
  const auto value = given ? given->find(hint.key) : std::nullopt;
  if (value && hint.accepts(*value)) {
    values.set(hint.key, *value);
  } else if (hint.fallback && !values.find(hint.key)) {
    values.set(hint.key, hint.fallback);
  }
}

}  // namespace

Hints::Hints(Flavor flavor, const Info* given) {
  for (const Definition& hint : promises) adopt(values_, hint, given);
  if (flavor != Flavor::allocated && flavor != Flavor::shared) return;
  adopt(values_, alignment_hint, given);
  adopt(values_, flavor == Flavor::shared ? gaps_hint : region_hint, given);
}

void Hints::change(const Info& given) {
  for (const Definition& hint : promises) adopt(values_, hint, &given);
}

std::int64_t Hints::number(std::string_view key) const {
  return parse_integer(values_.find(key).value_or("")).value_or(0);
}

}  // namespace tagline::rma

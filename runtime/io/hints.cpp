#include "runtime/io/hints.hpp"

#include <algorithm>
#include <charconv>

#include "runtime/base/text.hpp"
#include "runtime/gpu/memory_kinds.hpp"

namespace tagline::io {
namespace {

constexpr std::int64_t largest_window = 1 << 30;

std::string_view value_of(const Info* info, std::string_view key) {
  return info ? info->find(key).value_or("") : "";
}

void take_number(std::string_view digits, std::int64_t most, std::int64_t& number) {
  const std::int64_t given = parse_integer(digits).value_or(0);
  if (given > 0) number = std::min(given, most);
}

}  // namespace

void Hints::update(const Info* info, int ranks) {
  const std::string_view buffering = value_of(info, "collective_buffering");
  if (buffering == "true" || buffering == "false") collective_buffering = buffering == "true";
  take_number(value_of(info, "cb_buffer_size"), largest_window, window_bytes);
  take_number(value_of(info, "cb_nodes"), ranks, aggregators);
  const std::string_view kinds = value_of(info, "mpi_assert_memory_alloc_kinds");
  if (!kinds.empty() && are_supported_memory_kinds(kinds)) asserted_memory_kinds = kinds;
}

void Hints::report(Info& info) const {
  info.set("collective_buffering", collective_buffering ? "true" : "false");
  info.set("cb_buffer_size", text(window_bytes));
  info.set("cb_nodes", text(aggregators));
  if (!asserted_memory_kinds.empty())
    info.set("mpi_assert_memory_alloc_kinds", asserted_memory_kinds);
}

int permissions_in(const Info* info) {
  const std::string_view digits = value_of(info, "file_perm");
  unsigned permissions = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), permissions, 8);
  const bool is_valid = error == std::errc() && end == digits.end() && permissions <= 0777;
  return is_valid ? static_cast<int>(permissions) : 0666;
}

}  // namespace tagline::io

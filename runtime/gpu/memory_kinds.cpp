#include "runtime/gpu/memory_kinds.hpp"

#include <algorithm>

#include "runtime/base/words.hpp"
#include "runtime/gpu/detection.hpp"

namespace tagline {
namespace {

bool is_supported(const std::string& kind) {
  const Words parts = split(kind, ':');
  if (parts.empty() || (parts[0] != "mpi" && !gpu::is_available(parts[0]))) return kind == "system";
  const char* restrictors =
      parts[0] == "mpi" ? "alloc_mem win_allocate win_allocate_shared" : "device host managed";
  return std::all_of(parts.begin() + 1, parts.end(),
                     [&](const std::string& part) { return is_among(part, restrictors); });
}

}  // namespace

std::string memory_kinds_for(std::string_view requested) {
  Words kinds{"mpi", "system"};
  for (const gpu::Vendor& vendor : gpu::vendors) {
    if (gpu::is_available(vendor.name)) kinds.emplace_back(vendor.name);
  }
  for (const std::string& kind : split(requested, ',')) {
    if (is_supported(kind) && !contains(kinds, kind)) kinds.push_back(kind);
  }
  return join(kinds, ',');
}

bool are_supported_memory_kinds(std::string_view kinds) {
  return std::ranges::all_of(split(kinds, ','), is_supported);
}

}  // namespace tagline

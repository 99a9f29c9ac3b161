#include "libmpi/support/comm_making.hpp"

#include "runtime/gpu/memory_kinds.hpp"

namespace tagline {
namespace {

// The program's promises (MPI 5.0, 7.4.4). Matching is no faster for them, so they are only kept.
constexpr std::string_view assertions[] = {
    "mpi_assert_no_any_tag",
    "mpi_assert_no_any_source",
    "mpi_assert_exact_length",
    "mpi_assert_allow_overtaking",
    "mpi_assert_strict_persistent_collective_ordering",
};

}  // namespace

void add_hints(Comm& comm, const Info* hints) {
  if (!hints) return;
  const Ref<Info> kept = comm.hints ? comm.hints->duplicate() : make<Info>();
  for (const std::string_view key : assertions) {
    const std::string_view value = hints->find(key).value_or("");
    if (value == "true" || value == "false") kept->set(key, value);
  }
  const auto kinds = hints->find("mpi_assert_memory_alloc_kinds");
  if (kinds && are_supported_memory_kinds(*kinds))
    kept->set("mpi_assert_memory_alloc_kinds", *kinds);
  if (const auto type = hints->find("mpi_hw_resource_type"))
    kept->set("mpi_hw_resource_type", *type);
  if (!kept->entries().empty()) comm.hints = kept;
}

Ref<Info> hints_in_effect(const Comm& comm) {
  Ref<Info> all = comm.hints ? comm.hints->duplicate() : make<Info>();
  for (const std::string_view key : assertions) {
    if (key.size() < MPI_MAX_INFO_KEY && !all->find(key)) all->set(key, "false");
  }
  return all;
}

}  // namespace tagline

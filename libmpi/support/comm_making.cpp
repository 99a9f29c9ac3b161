#include "libmpi/support/comm_making.hpp"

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
  for (const char* key : {"mpi_assert_memory_alloc_kinds", "mpi_hw_resource_type"}) {
    if (const auto value = hints->find(key)) kept->set(key, *value);
  }
  if (!kept->entries().empty()) comm.hints = kept;
}

Ref<Info> hints_in_effect(const Comm& comm) {
  Ref<Info> all = comm.hints ? comm.hints->duplicate() : make<Info>();
  for (const std::string_view key : assertions) {
    if (key.size() < MPI_MAX_INFO_KEY && !all->find(key)) all->set(key, "false");
  }
  all->set("mpi_memory_alloc_kinds", memory_kinds);
  return all;
}

}  // namespace tagline

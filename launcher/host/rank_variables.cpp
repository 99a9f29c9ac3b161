#include "launcher/host/rank_variables.hpp"

#include "launcher/host/elf_file.hpp"
#include "runtime/base/installation.hpp"
#include "runtime/base/text.hpp"

namespace tagline::launcher {
namespace {

bool links_mpich(const std::string& path) {
  return std::ranges::any_of(read_loader_needs(path).libraries, [](const std::string& soname) {
    const AbiLibrary* library = abi_library_named(soname);
    return library && std::string_view(library->abi) == "mpich";
  });
}

}  // namespace

// A library that takes Open MPI's variables for a sign of Open MPI would load a second ABI into a
// program built for MPICH, which never saw them under its own launcher.
RankVariables::RankVariables(const HostPlan& plan, const std::string& path)
    : size_(plan.job_size),
      local_size_(plan.processes.size()),
      has_open_mpi_names_(!links_mpich(path)) {}

Words RankVariables::of(int rank, int local_rank) const {
  Words variables{text("PMI_RANK=", rank), text("PMI_SIZE=", size_),
                  text("MPI_LOCALRANKID=", local_rank), text("MPI_LOCALNRANKS=", local_size_)};
  if (has_open_mpi_names_) {
    append(variables, {text("OMPI_COMM_WORLD_RANK=", rank), text("OMPI_COMM_WORLD_SIZE=", size_),
                       text("OMPI_COMM_WORLD_LOCAL_RANK=", local_rank),
                       text("OMPI_COMM_WORLD_LOCAL_SIZE=", local_size_),
                       text("OMPI_COMM_WORLD_NODE_RANK=", local_rank)});
  }
  return variables;
}

}  // namespace tagline::launcher

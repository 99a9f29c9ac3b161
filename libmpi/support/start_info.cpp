#include "libmpi/support/start_info.hpp"

#include "libmpi/support/error_handlers.hpp"
#include "libmpi/support/process_state.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/engine/session.hpp"
#include "runtime/gpu/memory_kinds.hpp"

namespace tagline {

// A rank's child inherits the variables, but was not started with those keys.
const StartKeys& start_keys() {
  std::optional<StartKeys>& keys = process_state().start_keys;
  if (!keys) keys = Bootstrap::is_below_rank() ? StartKeys() : own_start_keys();
  return *keys;
}

std::string start_key(const char* key) {
  return start_keys().contains(key) ? start_keys().at(key) : "";
}

const ErrorHandler* initial_error_handler() {
  std::optional<const ErrorHandler*>& handler = process_state().initial_error_handler;
  if (!handler) {
    const std::string name = start_key("mpi_initial_errhandler");
    handler = name == "mpi_errors_return"  ? &Handles<ErrorHandler>::get(MPI_ERRORS_RETURN)
              : name == "mpi_errors_abort" ? &Handles<ErrorHandler>::get(MPI_ERRORS_ABORT)
                                           : nullptr;
  }
  return *handler;
}

MPI_Info publish_hints(const Ref<Info>& hints, const Group& group) {
  const Session* session = group.session().get();
  hints->set("mpi_memory_alloc_kinds", session
                                           ? session->memory_kinds
                                           : memory_kinds_for(start_key("mpi_memory_alloc_kinds")));
  return Handles<Info>::publish(*hints);
}

}  // namespace tagline

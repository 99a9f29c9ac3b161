#include "libmpi/support/guard.hpp"

#include "libmpi/support/error_codes.hpp"
#include "libmpi/support/error_handlers.hpp"
#include "libmpi/support/tool_events.hpp"
#include "libmpi/support/user_errors.hpp"
#include "runtime/engine/engine.hpp"
#include "runtime/engine/world.hpp"

namespace tagline {
namespace {

// Since MPI 4.0 an error that belongs to no object is raised on MPI_COMM_SELF. Older programs set a
// handler only on MPI_COMM_WORLD for that, so it serves as long as MPI_COMM_SELF was given none.
ErrorTarget* default_target() {
  Comm* self = world.comm_self();
  return self && !self->error_handler ? world.comm_world() : self;
}

}  // namespace

int Call::report(const char* name, ErrorTarget* target) {
  const Error error = current_error();
  const int code = code_of(error);
  const std::string message = text(name, ": ", error.what());
  remember_detail(code, message);
  const UserErrors::Code* added = user_errors().find(code);
  tools::announce_error(code, added ? added->error_class : code);
  raise_error(target ? target : default_target(), code, message);
  return code;
}

void require_open_engine() {
  if (Engine::is_open()) return;
  fail(ErrorClass::other, world.was_finalized() ? "called after MPI_Finalize"
                                                : "called before MPI_Init or MPI_Session_init");
}

}  // namespace tagline

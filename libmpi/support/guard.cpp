#include "libmpi/support/guard.hpp"

#include <cstdio>

#include "libmpi/support/error_codes.hpp"
#include "libmpi/support/error_handlers.hpp"
#include "libmpi/support/process_state.hpp"
#include "runtime/base/advice.hpp"
#include "runtime/base/log.hpp"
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
  if (check::is_on) check::call_failed();
  int code = code_of(ErrorClass::no_mem);
  bool is_in_status = false;
  std::string words;
  char brief[192];
  const char* message = brief;
  try {
    const Error error = current_error();
    words = text(name, ": ", error.what());
    message = words.c_str();
    code = code_of(error);
    is_in_status = error.is_in_status();
  } catch (const std::bad_alloc&) {
    std::snprintf(brief, sizeof brief, "%s: %s", name, MemoryShortage().message());
  }
  const int result = is_in_status ? code_of(ErrorClass::in_status) : code;
  remember_detail(result, message);
  if (auto* const observe = process_state().error_observer) {
    const UserErrors::Code* added = process_state().user_errors.find(code);
    or_die([&] { observe(code, added ? added->error_class : code); });
  }
  raise_error(target ? target : default_target(), code, message);
  return result;
}

void require_open_engine() {
  if (Engine::is_open()) return;
  fail(ErrorClass::other, world.was_finalized() ? "called after MPI_Finalize"
                                                : "called before MPI_Init or MPI_Session_init");
}

}  // namespace tagline

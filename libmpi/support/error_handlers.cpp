#include "libmpi/support/error_handlers.hpp"

#include "libmpi/fortran/units.hpp"
#include "libmpi/support/error_codes.hpp"
#include "libmpi/support/process_state.hpp"
#include "libmpi/support/start_info.hpp"
#include "runtime/base/caller.hpp"
#include "runtime/base/code_place.hpp"
#include "runtime/base/log.hpp"
#include "runtime/engine/engine.hpp"

namespace tagline {
namespace {

[[noreturn]] void end_job(int code, const char* message) {
  const auto error_class = class_of(code);
  try {
    // elfutils ends a process whose memory runs out, with no word of the cause.
    const std::string site =
        error_class == ErrorClass::no_mem ? "" : describe(place_of(find_caller()));
    log_line(text(message, error_class ? text(" (", name_of(*error_class), ")") : "",
                  site.empty() ? "" : ", in ", site));
  } catch (const std::bad_alloc&) {
    log_line(message);
  }
  fortran::flush_units();
  Engine::abort(code == 0 ? 1 : code);
}

// MPI_ERRORS_ABORT may end only the communicator's processes, but the others could not finish.
class FatalHandler final : public NamedHandler {
 public:
  using NamedHandler::NamedHandler;

  void handle(ErrorTarget& /*target*/, int code, const char* message) const override {
    end_job(code, message);
  }
};

[[gnu::constructor(200)]] void add_predefined_handlers() {
  new FatalHandler(MPI_ERRORS_ARE_FATAL);
  new FatalHandler(MPI_ERRORS_ABORT);
  new ReturningHandler(MPI_ERRORS_RETURN);
}

}  // namespace

NamedHandler::NamedHandler(MPI_Errhandler name) : constant(name) {
  retain();
  process_state().named_handlers.push_back(this);
}

ErrorHandler* HandleTraits<ErrorHandler>::predefined(MPI_Errhandler handle) {
  for (NamedHandler* handler : process_state().named_handlers) {
    if (handler->constant == handle) return handler;
  }
  return nullptr;
}

std::optional<MPI_Errhandler> HandleTraits<ErrorHandler>::predefined_handle(
    const ErrorHandler& handler) {
  const auto* fixed = dynamic_cast<const NamedHandler*>(&handler);
  return fixed ? std::optional(fixed->constant) : std::nullopt;
}

void raise_error(ErrorTarget* target, int code, const char* message) {
  if (!target) {
    const ErrorHandler* initial = initial_error_handler();
    if (initial != HandleTraits<ErrorHandler>::predefined(MPI_ERRORS_RETURN))
      end_job(code, message);
    return;
  }
  if (!target->error_handler) end_job(code, message);
  const Ref<const ErrorHandler> handler = target->error_handler;
  handler->handle(*target, code, message);
}

}  // namespace tagline

#include "libmpi/tools/state.hpp"

namespace tagline::tools {

std::uintptr_t new_handle_value() { return ++state().latest_handle; }

MPI_T_enum State::handle_of(const Enumeration& enumeration) {
  for (const auto& [handle, known] : enumerations.objects) {
    if (known.name == enumeration.name) return handle;
  }
  return enumerations.add(enumeration);
}

int current_code() {
  try {
    throw;
  } catch (const ToolError& error) {
    return error.code;
  } catch (const std::bad_alloc&) {
    return MPI_T_ERR_MEMORY;
  } catch (...) {
    return MPI_T_ERR_INVALID;
  }
}

}  // namespace tagline::tools

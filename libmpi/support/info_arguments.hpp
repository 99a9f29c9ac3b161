// Info handles.
#pragma once

#include "libmpi/support/guard.hpp"
#include "runtime/base/info.hpp"

namespace tagline {

// How the process was started (MPI 5.0, 11.2.1). With no arguments, the system's record is used.
Ref<Info> describe_environment(int argc, char** argv);
// The object behind MPI_INFO_ENV.
Info& environment_info();

template <>
struct HandleTraits<Info> {
  using Handle = MPI_Info;
  static constexpr HandleKind kind = HandleKind::info;
  static constexpr ErrorClass error_class = ErrorClass::info;
  static constexpr const char* noun = "info";
  static Handle null() { return MPI_INFO_NULL; }

  static Info* predefined(Handle handle) {
    return handle == MPI_INFO_ENV ? &environment_info() : nullptr;
  }
  // Calls that return an info object always make a new one.
  static std::optional<Handle> predefined_handle(const Info& /*info*/) { return std::nullopt; }
};

namespace arg {

// Null for MPI_INFO_NULL.
inline const Info* hints(MPI_Info handle) {
  return handle == MPI_INFO_NULL ? nullptr : &Handles<Info>::get(handle);
}

}  // namespace arg
}  // namespace tagline

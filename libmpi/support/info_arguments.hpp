// Info handles.
#pragma once

#include "libmpi/support/guard.hpp"
#include "runtime/base/info.hpp"

namespace tagline {

template <>
struct HandleTraits<Info> {
  using Handle = MPI_Info;
  static constexpr HandleKind kind = HandleKind::info;
  static constexpr ErrorClass error_class = ErrorClass::info;
  static constexpr const char* noun = "info";
  static Handle null() { return MPI_INFO_NULL; }
};

namespace arg {

// Null for MPI_INFO_NULL.
inline const Info* hints(MPI_Info handle) {
  return handle == MPI_INFO_NULL ? nullptr : &Handles<Info>::get(handle);
}

}  // namespace arg
}  // namespace tagline

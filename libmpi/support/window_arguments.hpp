// Window handles, and the ranks that go with them.
#pragma once

#include "libmpi/support/comm_arguments.hpp"
#include "runtime/rma/window.hpp"

namespace tagline {

template <>
struct HandleTraits<rma::Window> {
  using Handle = MPI_Win;
  static constexpr HandleKind kind = HandleKind::window;
  static constexpr ErrorClass error_class = ErrorClass::win;
  static constexpr const char* noun = "window";
  static Handle null() { return MPI_WIN_NULL; }
};

namespace arg {

inline int target(const rma::Window& window, int rank) {
  if (is_peer(window.comm(), rank)) return rank;
  if (rank != MPI_PROC_NULL) {
    fail(ErrorClass::rank, "target ", rank, " is outside the window (ranks 0-",
         window.comm().size() - 1, ")");
  }
  return null_process;
}

}  // namespace arg
}  // namespace tagline

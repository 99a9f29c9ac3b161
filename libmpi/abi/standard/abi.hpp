// The standard ABI of MPI 5.0, as the entry points see it.
#pragma once

#include <cstdint>
#include <cstring>

#include "include/mpi.h"

namespace tagline::abi {

inline constexpr const char* name = "standard";

// The top bits of the handles that Tagline makes. Predefined ones are below 1024.
inline constexpr std::uint32_t dynamic_handle_prefix = 0x40000000;

// The first two private integers of a status hold the byte count, the third the cancelled flag.
inline std::int64_t status_bytes(const MPI_Status& status) {
  std::int64_t bytes = 0;
  std::memcpy(&bytes, status.MPI_internal, sizeof bytes);
  return bytes;
}

inline bool status_cancelled(const MPI_Status& status) { return status.MPI_internal[2] != 0; }

inline void set_status_bytes(MPI_Status& status, std::int64_t bytes) {
  std::memcpy(status.MPI_internal, &bytes, sizeof bytes);
}

inline void set_status_cancelled(MPI_Status& status, bool cancelled) {
  status.MPI_internal[2] = cancelled ? 1 : 0;
}

inline void set_status_private(MPI_Status& status, std::int64_t bytes, bool cancelled) {
  set_status_bytes(status, bytes);
  set_status_cancelled(status, cancelled);
}

}  // namespace tagline::abi

// The ABI of Open MPI, as the entry points see it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "include/tagline/openmpi/mpi.h"

// This is not the standard ABI.
#define MPI_ABI_VERSION (-1)
#define MPI_ABI_SUBVERSION (-1)

namespace tagline::abi {

inline constexpr const char* name = "openmpi";

// The top bits of the handles that Tagline makes. Predefined ones are addresses.
inline constexpr std::uint32_t dynamic_handle_prefix = 0x40000000;

inline std::int64_t status_bytes(const MPI_Status& status) {
  return static_cast<std::int64_t>(status._ucount);
}

inline bool status_cancelled(const MPI_Status& status) { return status._cancelled != 0; }

inline void set_status_bytes(MPI_Status& status, std::int64_t bytes) {
  status._ucount = static_cast<std::size_t>(bytes);
}

inline void set_status_cancelled(MPI_Status& status, bool cancelled) {
  status._cancelled = cancelled ? 1 : 0;
}

inline void set_status_private(MPI_Status& status, std::int64_t bytes, bool cancelled) {
  set_status_bytes(status, bytes);
  set_status_cancelled(status, cancelled);
}

}  // namespace tagline::abi

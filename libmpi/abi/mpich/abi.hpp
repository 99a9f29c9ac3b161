// The ABI of MPICH and its relatives (Intel MPI, MVAPICH), as the entry points see it.
#pragma once

#include <cstdint>

#include "include/tagline/mpich/mpi.h"

// This is not the standard ABI.
#define MPI_ABI_VERSION (-1)
#define MPI_ABI_SUBVERSION (-1)

namespace tagline::abi {

inline constexpr const char* name = "mpich";

// The top bits of the handles that Tagline makes. No predefined handle has both set.
inline constexpr std::uint32_t dynamic_handle_prefix = 0xC0000000;

// The byte count has 32 bits in count_lo and the rest above the cancelled flag, which is bit 0.
inline std::int64_t status_bytes(const MPI_Status& status) {
  const std::int64_t high = static_cast<std::uint32_t>(status.count_hi_and_cancelled) >> 1;
  return high << 32 | static_cast<std::uint32_t>(status.count_lo);
}

inline bool status_cancelled(const MPI_Status& status) {
  return (status.count_hi_and_cancelled & 1) != 0;
}

inline void set_status_private(MPI_Status& status, std::int64_t bytes, bool cancelled) {
  status.count_lo = static_cast<int>(bytes);
  status.count_hi_and_cancelled = static_cast<int>(bytes >> 32 << 1 | (cancelled ? 1 : 0));
}

inline void set_status_bytes(MPI_Status& status, std::int64_t bytes) {
  set_status_private(status, bytes, status_cancelled(status));
}

inline void set_status_cancelled(MPI_Status& status, bool cancelled) {
  set_status_private(status, status_bytes(status), cancelled);
}

}  // namespace tagline::abi

// The ABI of MPICH and its relatives (Intel MPI, MVAPICH), as the entry points see it.
#pragma once

#include <cstdint>

using MPI_Aint = long;
using MPI_Offset = long long;
using MPI_Count = long long;
using MPI_Fint = int;

struct MPI_Status {
  int count_lo;
  int count_hi_and_cancelled;
  int MPI_SOURCE;
  int MPI_TAG;
  int MPI_ERROR;
};
using MPI_F08_status = MPI_Status;

using MPI_Comm = int;
using MPI_Datatype = int;
using MPI_Errhandler = int;
using MPI_File = struct ADIOI_FileD*;
using MPI_Group = int;
using MPI_Info = int;
using MPI_Message = int;
using MPI_Op = int;
using MPI_Request = int;
using MPI_Session = int;
using MPI_Win = int;

using MPI_T_enum = struct MPI_T_enum_t*;
using MPI_T_cvar_handle = struct MPI_T_cvar_handle_t*;
using MPI_T_pvar_handle = struct MPI_T_pvar_handle_t*;
using MPI_T_pvar_session = struct MPI_T_pvar_session_t*;
using MPI_T_event_registration = struct MPI_T_event_registration_t*;
using MPI_T_event_instance = struct MPI_T_event_instance_t*;

#include "constants.hpp"
#include "include/mpi-functions.h"

// An executable may hold its own copies of these (copy relocations). Default visibility makes the
// library reach them through the GOT, where it finds those copies too.
#pragma GCC visibility push(default)
extern "C" {
extern int* const MPI_UNWEIGHTED;
extern int* const MPI_WEIGHTS_EMPTY;
extern MPI_T_pvar_handle_t* const MPI_T_PVAR_ALL_HANDLES;
extern MPI_Fint* MPI_F_STATUS_IGNORE;
extern MPI_Fint* MPI_F_STATUSES_IGNORE;
extern MPI_F08_status* MPI_F08_STATUS_IGNORE;
extern MPI_F08_status* MPI_F08_STATUSES_IGNORE;

MPI_Copy_function MPIR_Dup_fn;
}
#pragma GCC visibility pop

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

// The ABI of Open MPI, as the entry points see it.
#pragma once

#include <cstddef>
#include <cstdint>

using MPI_Aint = long;
using MPI_Offset = long long;
using MPI_Count = long long;
using MPI_Fint = int;

struct MPI_Status {
  int MPI_SOURCE;
  int MPI_TAG;
  int MPI_ERROR;
  int _cancelled;
  std::size_t _ucount;
};

struct MPI_F08_status {
  int MPI_SOURCE;
  int MPI_TAG;
  int MPI_ERROR;
  int internal[3];
};

using MPI_Comm = struct ompi_communicator_t*;
using MPI_Datatype = struct ompi_datatype_t*;
using MPI_Errhandler = struct ompi_errhandler_t*;
using MPI_File = struct ompi_file_t*;
using MPI_Group = struct ompi_group_t*;
using MPI_Info = struct ompi_info_t*;
using MPI_Message = struct ompi_message_t*;
using MPI_Op = struct ompi_op_t*;
using MPI_Request = struct ompi_request_t*;
using MPI_Session = struct ompi_instance_t*;
using MPI_Win = struct ompi_win_t*;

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
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name being declared
#define HANDLE_OBJECT(symbol, bytes) extern char symbol[bytes];
#include "objects.def"
#undef HANDLE_OBJECT

extern MPI_Fint* MPI_F_STATUS_IGNORE;
extern MPI_Fint* MPI_F_STATUSES_IGNORE;
extern MPI_F08_status* MPI_F08_STATUS_IGNORE;
extern MPI_F08_status* MPI_F08_STATUSES_IGNORE;

MPI_Copy_function OMPI_C_MPI_NULL_COPY_FN;
MPI_Copy_function OMPI_C_MPI_DUP_FN;
MPI_Delete_function OMPI_C_MPI_NULL_DELETE_FN;
MPI_Comm_copy_attr_function OMPI_C_MPI_COMM_NULL_COPY_FN;
MPI_Comm_copy_attr_function OMPI_C_MPI_COMM_DUP_FN;
MPI_Comm_delete_attr_function OMPI_C_MPI_COMM_NULL_DELETE_FN;
MPI_Type_copy_attr_function OMPI_C_MPI_TYPE_NULL_COPY_FN;
MPI_Type_copy_attr_function OMPI_C_MPI_TYPE_DUP_FN;
MPI_Type_delete_attr_function OMPI_C_MPI_TYPE_NULL_DELETE_FN;
MPI_Win_copy_attr_function OMPI_C_MPI_WIN_NULL_COPY_FN;
MPI_Win_copy_attr_function OMPI_C_MPI_WIN_DUP_FN;
MPI_Win_delete_attr_function OMPI_C_MPI_WIN_NULL_DELETE_FN;
}
#pragma GCC visibility pop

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

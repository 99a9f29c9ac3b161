// The predefined handles of each kind, in the order of their numbers in Open MPI's Fortran
// bindings.
#pragma once

#include <span>

#include "abi.hpp"

namespace tagline::abi {

inline const MPI_Comm numbered_comms[] = {MPI_COMM_WORLD, MPI_COMM_SELF, MPI_COMM_NULL};
inline std::span<const MPI_Comm> numbered_handles(MPI_Comm /*kind*/) { return numbered_comms; }

inline const MPI_Datatype numbered_datatypes[] = {MPI_DATATYPE_NULL,
                                                  MPI_BYTE,
                                                  MPI_PACKED,
                                                  MPI_UB,
                                                  MPI_LB,
                                                  MPI_CHARACTER,
                                                  MPI_LOGICAL,
                                                  MPI_INTEGER,
                                                  MPI_INTEGER1,
                                                  MPI_INTEGER2,
                                                  MPI_INTEGER4,
                                                  MPI_INTEGER8,
                                                  MPI_INTEGER16,
                                                  MPI_REAL,
                                                  MPI_REAL4,
                                                  MPI_REAL8,
                                                  MPI_REAL16,
                                                  MPI_DOUBLE_PRECISION,
                                                  MPI_COMPLEX,
                                                  MPI_COMPLEX8,
                                                  MPI_COMPLEX16,
                                                  MPI_COMPLEX32,
                                                  MPI_DOUBLE_COMPLEX,
                                                  MPI_2REAL,
                                                  MPI_2DOUBLE_PRECISION,
                                                  MPI_2INTEGER,
                                                  MPI_2COMPLEX,
                                                  MPI_2DOUBLE_COMPLEX,
                                                  MPI_REAL2,
                                                  MPI_LOGICAL1,
                                                  MPI_LOGICAL2,
                                                  MPI_LOGICAL4,
                                                  MPI_LOGICAL8,
                                                  MPI_WCHAR,
                                                  MPI_CHAR,
                                                  MPI_UNSIGNED_CHAR,
                                                  MPI_SIGNED_CHAR,
                                                  MPI_SHORT,
                                                  MPI_UNSIGNED_SHORT,
                                                  MPI_INT,
                                                  MPI_UNSIGNED,
                                                  MPI_LONG,
                                                  MPI_UNSIGNED_LONG,
                                                  MPI_LONG_LONG,
                                                  MPI_UNSIGNED_LONG_LONG,
                                                  MPI_FLOAT,
                                                  MPI_DOUBLE,
                                                  MPI_LONG_DOUBLE,
                                                  MPI_FLOAT_INT,
                                                  MPI_DOUBLE_INT,
                                                  MPI_LONG_DOUBLE_INT,
                                                  MPI_LONG_INT,
                                                  MPI_2INT,
                                                  MPI_SHORT_INT,
                                                  MPI_CXX_BOOL,
                                                  MPI_CXX_FLOAT_COMPLEX,
                                                  MPI_CXX_DOUBLE_COMPLEX,
                                                  MPI_CXX_LONG_DOUBLE_COMPLEX,
                                                  MPI_INT8_T,
                                                  MPI_UINT8_T,
                                                  MPI_INT16_T,
                                                  MPI_UINT16_T,
                                                  MPI_INT32_T,
                                                  MPI_UINT32_T,
                                                  MPI_INT64_T,
                                                  MPI_UINT64_T,
                                                  MPI_AINT,
                                                  MPI_OFFSET,
                                                  MPI_C_BOOL,
                                                  MPI_C_FLOAT_COMPLEX,
                                                  MPI_C_DOUBLE_COMPLEX,
                                                  MPI_C_LONG_DOUBLE_COMPLEX,
                                                  MPI_COUNT,
                                                  MPIX_C_FLOAT16,
                                                  MPIX_C_SHORT_FLOAT_COMPLEX,
                                                  MPIX_CXX_SHORT_FLOAT_COMPLEX,
                                                  MPI_COMPLEX4};
inline std::span<const MPI_Datatype> numbered_handles(MPI_Datatype /*kind*/) {
  return numbered_datatypes;
}

inline const MPI_Errhandler numbered_errhandlers[] = {MPI_ERRHANDLER_NULL, MPI_ERRORS_ARE_FATAL,
                                                      MPI_ERRORS_RETURN, MPI_ERRORS_ABORT};
inline std::span<const MPI_Errhandler> numbered_handles(MPI_Errhandler /*kind*/) {
  return numbered_errhandlers;
}

inline const MPI_File numbered_files[] = {MPI_FILE_NULL};
inline std::span<const MPI_File> numbered_handles(MPI_File /*kind*/) { return numbered_files; }

inline const MPI_Group numbered_groups[] = {MPI_GROUP_NULL, MPI_GROUP_EMPTY};
inline std::span<const MPI_Group> numbered_handles(MPI_Group /*kind*/) { return numbered_groups; }

inline const MPI_Info numbered_infos[] = {MPI_INFO_NULL, MPI_INFO_ENV};
inline std::span<const MPI_Info> numbered_handles(MPI_Info /*kind*/) { return numbered_infos; }

inline const MPI_Message numbered_messages[] = {MPI_MESSAGE_NULL, MPI_MESSAGE_NO_PROC};
inline std::span<const MPI_Message> numbered_handles(MPI_Message /*kind*/) {
  return numbered_messages;
}

inline const MPI_Op numbered_ops[] = {MPI_OP_NULL, MPI_MAX,    MPI_MIN,    MPI_SUM,     MPI_PROD,
                                      MPI_LAND,    MPI_BAND,   MPI_LOR,    MPI_BOR,     MPI_LXOR,
                                      MPI_BXOR,    MPI_MAXLOC, MPI_MINLOC, MPI_REPLACE, MPI_NO_OP};
inline std::span<const MPI_Op> numbered_handles(MPI_Op /*kind*/) { return numbered_ops; }

inline const MPI_Request numbered_requests[] = {MPI_REQUEST_NULL};
inline std::span<const MPI_Request> numbered_handles(MPI_Request /*kind*/) {
  return numbered_requests;
}

inline const MPI_Session numbered_sessions[] = {MPI_SESSION_NULL};
inline std::span<const MPI_Session> numbered_handles(MPI_Session /*kind*/) {
  return numbered_sessions;
}

inline const MPI_Win numbered_wins[] = {MPI_WIN_NULL};
inline std::span<const MPI_Win> numbered_handles(MPI_Win /*kind*/) { return numbered_wins; }

}  // namespace tagline::abi

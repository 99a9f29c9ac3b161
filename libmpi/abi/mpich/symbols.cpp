// What a library of the MPICH ABI exports besides the functions of the standard.
#include "abi.hpp"

namespace {

// Only the addresses of these matter.
int unweighted;
int weights_empty;
int all_handles;
MPI_Fint fortran_status[MPI_F_STATUS_SIZE];
MPI_Fint fortran_statuses[MPI_F_STATUS_SIZE];
MPI_F08_status fortran08_status;
MPI_F08_status fortran08_statuses;

}  // namespace

int* const MPI_UNWEIGHTED = &unweighted;
int* const MPI_WEIGHTS_EMPTY = &weights_empty;
MPI_T_pvar_handle_t* const MPI_T_PVAR_ALL_HANDLES =
    reinterpret_cast<MPI_T_pvar_handle>(&all_handles);

// MPICH's Fortran library points these at its own common blocks when it starts.
MPI_Fint* MPI_F_STATUS_IGNORE = fortran_status;
MPI_Fint* MPI_F_STATUSES_IGNORE = fortran_statuses;
MPI_F08_status* MPI_F08_STATUS_IGNORE = &fortran08_status;
MPI_F08_status* MPI_F08_STATUSES_IGNORE = &fortran08_statuses;

// Serves communicators, datatypes and windows alike, since all three handles are integers.
int MPIR_Dup_fn(MPI_Comm, int, void*, void* value, void* copy, int* copied) {
  *static_cast<void**>(copy) = value;
  *copied = 1;
  return MPI_SUCCESS;
}

// What a library of the MPICH ABI exports besides the functions of the standard.
#include "abi.hpp"

namespace {

// Only the addresses of these matter.
int unweighted;
int weights_empty;
int all_handles;

}  // namespace

int* const MPI_UNWEIGHTED = &unweighted;
int* const MPI_WEIGHTS_EMPTY = &weights_empty;
MPIR_T_pvar_handle_s* const MPI_T_PVAR_ALL_HANDLES =
    reinterpret_cast<MPI_T_pvar_handle>(&all_handles);

// Serves communicators, datatypes and windows alike, since all three handles are integers.
int MPIR_Dup_fn(MPI_Comm, int, void*, void* value, void* copy, int* copied) {
  *static_cast<void**>(copy) = value;
  *copied = 1;
  return MPI_SUCCESS;
}

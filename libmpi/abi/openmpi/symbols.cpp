// What a library of the Open MPI ABI exports besides the functions of the standard.
#include "abi.hpp"

// Handles are recognised by address, so the objects stay empty.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name being defined
#define HANDLE_OBJECT(symbol, bytes) alignas(32) char symbol[bytes];
#include "objects.def"
#undef HANDLE_OBJECT

// Fortran's MPI_STATUS_IGNORE and MPI_STATUSES_IGNORE are common blocks of these names. A program
// that has its own takes their place, and the pointers below then lead there.
#pragma GCC visibility push(default)
extern "C" {
MPI_F08_status mpi_fortran_status_ignore_;
MPI_F08_status mpi_fortran_statuses_ignore_;
}
#pragma GCC visibility pop

MPI_Fint* MPI_F_STATUS_IGNORE = &mpi_fortran_status_ignore_.MPI_SOURCE;
MPI_Fint* MPI_F_STATUSES_IGNORE = &mpi_fortran_statuses_ignore_.MPI_SOURCE;
MPI_F08_status* MPI_F08_STATUS_IGNORE = &mpi_fortran_status_ignore_;
MPI_F08_status* MPI_F08_STATUSES_IGNORE = &mpi_fortran_statuses_ignore_;

// The three predefined attribute callbacks of one kind of object.
#define ATTRIBUTE_CALLBACKS(prefix, Handle)                                       \
  int prefix##_NULL_COPY_FN(Handle, int, void*, void*, void*, int* copied) {      \
    *copied = 0;                                                                  \
    return MPI_SUCCESS;                                                           \
  }                                                                               \
  int prefix##_DUP_FN(Handle, int, void*, void* value, void* copy, int* copied) { \
    *static_cast<void**>(copy) = value;                                           \
    *copied = 1;                                                                  \
    return MPI_SUCCESS;                                                           \
  }                                                                               \
  int prefix##_NULL_DELETE_FN(Handle, int, void*, void*) { return MPI_SUCCESS; }

ATTRIBUTE_CALLBACKS(OMPI_C_MPI, MPI_Comm)
ATTRIBUTE_CALLBACKS(OMPI_C_MPI_COMM, MPI_Comm)
ATTRIBUTE_CALLBACKS(OMPI_C_MPI_TYPE, MPI_Datatype)
ATTRIBUTE_CALLBACKS(OMPI_C_MPI_WIN, MPI_Win)

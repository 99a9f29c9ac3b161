// What a library of the Open MPI ABI exports besides the functions of the standard.
#include "abi.hpp"

// Handles are recognised by address, so the objects stay empty.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name being defined
#define HANDLE_OBJECT(symbol, bytes) alignas(32) char symbol[bytes];
#include "include/tagline/openmpi/mpi-objects.def"
#undef HANDLE_OBJECT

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

#include "libmpi/fortran/standalone.hpp"

#include <dlfcn.h>

#include <cstring>

namespace tagline::fortran {

// A program that is not position-independent knows a procedure by an address of its own, so the
// loader is asked.
bool is_null_conversion(Procedure* procedure) {
  void* address = reinterpret_cast<void*>(procedure);
  for (const char* name : {"mpi_conversion_fn_null_", "mpi_conversion_fn_null_c_",
                           "__mpi_f08_callbacks_MOD_mpi_conversion_fn_null",
                           "__mpi_f08_callbacks_MOD_mpi_conversion_fn_null_c"}) {
    if (address == dlsym(RTLD_DEFAULT, name)) return true;
  }
  return address == reinterpret_cast<void*>(&tagline_null_conversion_fn);
}

void tagline_null_copy_fn(int*, int*, void*, void*, void*, int* flag, int* ierror) {
  *flag = 0;
  *ierror = MPI_SUCCESS;
}

void tagline_dup_fn(int*, int*, void*, MPI_Aint* original, MPI_Aint* copy, int* flag, int* ierror) {
  *copy = *original;
  *flag = 1;
  *ierror = MPI_SUCCESS;
}

void tagline_integer_dup_fn(int*, int*, void*, int* original, int* copy, int* flag, int* ierror) {
  *copy = *original;
  *flag = 1;
  *ierror = MPI_SUCCESS;
}

void tagline_null_delete_fn(int*, int*, void*, void*, int* ierror) { *ierror = MPI_SUCCESS; }

// It stands for no function, and is not meant to be called.
void tagline_null_conversion_fn(void*, int*, void*, void*, MPI_Offset*, MPI_Aint*, int* ierror) {
  *ierror = MPI_ERR_CONVERSION;
}

// Its purpose is that the caller's compiler cannot see that it does nothing (MPI 5.0, 19.1.8).
void tagline_sync_reg(void* /*buffer*/) {}

void tagline_sizeof(const Descriptor* x, int* size, int* ierror) {
  *size = static_cast<int>(x->element_size);
  set_ierror(ierror, MPI_SUCCESS);
}

int tagline_handles_equal(const int* a, const int* b) { return *a == *b ? 1 : 0; }

int tagline_handles_differ(const int* a, const int* b) { return *a != *b ? 1 : 0; }

void tagline_copy_handle(const void* from, void* to) { std::memcpy(to, from, sizeof(int)); }

void tagline_copy_pointer(const void* from, void* to) { std::memcpy(to, from, sizeof(void*)); }

void tagline_copy_status(const void* from, void* to) { std::memcpy(to, from, sizeof(MPI_Status)); }

}  // namespace tagline::fortran

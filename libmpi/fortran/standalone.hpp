// The procedures that have no C function behind them. libmpi/generate/fortran_aliases.py gives
// them the names that programs import.
#pragma once

#include "libmpi/fortran/arguments.hpp"
#include "libmpi/fortran/descriptor.hpp"

namespace tagline::fortran {

// Whether it is MPI_CONVERSION_FN_NULL, under any of its names.
bool is_null_conversion(Procedure* procedure);

// An alias has the visibility of its target. The version script keeps these names themselves in.
#pragma GCC visibility push(default)
extern "C" {

void tagline_null_copy_fn(int*, int*, void*, void*, void*, int* flag, int* ierror);
void tagline_dup_fn(int*, int*, void*, MPI_Aint* original, MPI_Aint* copy, int* flag, int* ierror);
void tagline_integer_dup_fn(int*, int*, void*, int* original, int* copy, int* flag, int* ierror);
void tagline_null_delete_fn(int*, int*, void*, void*, int* ierror);
void tagline_null_conversion_fn(void*, int*, void*, void*, MPI_Offset*, MPI_Aint*, int* ierror);

void tagline_sync_reg(void* buffer);
void tagline_sizeof(const Descriptor* x, int* size, int* ierror);

// What the other MPIs' modules have compiled into their libraries.
int tagline_handles_equal(const int* a, const int* b);
int tagline_handles_differ(const int* a, const int* b);
void tagline_copy_handle(const void* from, void* to);
void tagline_copy_pointer(const void* from, void* to);
void tagline_copy_status(const void* from, void* to);
}
#pragma GCC visibility pop

// What gfortran knows about a derived type at run time, for CLASS(*).
struct TypeTable {
  int hash;
  std::size_t size;
  const TypeTable* parent;
  const void* initial_value;
  void (*copy)(const void* from, void* to);
  Procedure* finalize;
  Procedure* deallocate;
};

}  // namespace tagline::fortran

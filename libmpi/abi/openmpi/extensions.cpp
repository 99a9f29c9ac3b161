// Open MPI's own symbols, as far as programs need them, or its Fortran library does to load.
#include "abi.hpp"
#include "include/mpi-ext.h"
#include "libmpi/legacy/load_only.hpp"

#pragma GCC visibility push(default)
extern "C" {

int MPIX_Query_rocm_support() { return 0; }

// Open MPI's Fortran library refers to these, but never runs. The sizes are Open MPI's.
int ompi_errcode_intern_lastused;
alignas(8) char ompi_errcodes_intern[120];
int ompi_instance_count;
bool ompi_mpi_param_check;
int ompi_mpi_state;
alignas(8) char ompi_status_empty[24];

}  // extern "C"
#pragma GCC visibility pop

LOAD_ONLY(ompi_attr_create_keyval_aint)
LOAD_ONLY(ompi_attr_create_keyval_fint)
LOAD_ONLY(ompi_attr_get_aint)
LOAD_ONLY(ompi_attr_get_fint)
LOAD_ONLY(ompi_attr_set_aint)
LOAD_ONLY(ompi_attr_set_fint)
LOAD_ONLY(ompi_datatype_match_size)
LOAD_ONLY(ompi_fortran_argv_blank_f2c)
LOAD_ONLY(ompi_fortran_argv_count_f2c)
LOAD_ONLY(ompi_fortran_multiple_argvs_f2c)
LOAD_ONLY(ompi_fortran_neighbor_count)
LOAD_ONLY(ompi_fortran_string_c2f)
LOAD_ONLY(ompi_fortran_string_f2c)
LOAD_ONLY(ompi_info_get)
LOAD_ONLY(ompi_info_get_nthkey)
LOAD_ONLY(ompi_info_get_valuelen)
LOAD_ONLY(ompi_mpi_errors_are_fatal_comm_handler)

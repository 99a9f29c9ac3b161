// Open MPI's own symbols, as far as programs need them, or its Fortran library does to load.
#include "libmpi/legacy/fortran.hpp"

#pragma GCC visibility push(default)
extern "C" {

// Tagline takes no GPU buffers.
int MPIX_Query_cuda_support() { return 0; }
int MPIX_Query_rocm_support() { return 0; }

// The Fortran library refers to these, but never runs. The sizes are Open MPI's.
char mpi_fortran_argv_null_;
char mpi_fortran_argvs_null_;
int mpi_fortran_bottom_;
int mpi_fortran_errcodes_ignore_;
int mpi_fortran_in_place_;
int mpi_fortran_unweighted_;
int mpi_fortran_weights_empty_;
int ompi_errcode_intern_lastused;
alignas(8) char ompi_errcodes_intern[120];
int ompi_instance_count;
bool ompi_mpi_param_check;
int ompi_mpi_state;
alignas(8) char ompi_status_empty[24];

}  // extern "C"
#pragma GCC visibility pop

FORTRAN_SYMBOL(mpi_conversion_fn_null_)
FORTRAN_SYMBOL(ompi_attr_create_keyval_aint)
FORTRAN_SYMBOL(ompi_attr_create_keyval_fint)
FORTRAN_SYMBOL(ompi_attr_get_aint)
FORTRAN_SYMBOL(ompi_attr_get_fint)
FORTRAN_SYMBOL(ompi_attr_set_aint)
FORTRAN_SYMBOL(ompi_attr_set_fint)
FORTRAN_SYMBOL(ompi_datatype_match_size)
FORTRAN_SYMBOL(ompi_fortran_argv_blank_f2c)
FORTRAN_SYMBOL(ompi_fortran_argv_count_f2c)
FORTRAN_SYMBOL(ompi_fortran_multiple_argvs_f2c)
FORTRAN_SYMBOL(ompi_fortran_neighbor_count)
FORTRAN_SYMBOL(ompi_fortran_string_c2f)
FORTRAN_SYMBOL(ompi_fortran_string_f2c)
FORTRAN_SYMBOL(ompi_info_get)
FORTRAN_SYMBOL(ompi_info_get_nthkey)
FORTRAN_SYMBOL(ompi_info_get_valuelen)
FORTRAN_SYMBOL(ompi_mpi_errors_are_fatal_comm_handler)

// Fault tolerance. The names without a P stay absent, since mpi4py probes for them.
FORTRAN_SYMBOL(PMPIX_Comm_ack_failed)
FORTRAN_SYMBOL(PMPIX_Comm_agree)
FORTRAN_SYMBOL(PMPIX_Comm_failure_ack)
FORTRAN_SYMBOL(PMPIX_Comm_failure_get_acked)
FORTRAN_SYMBOL(PMPIX_Comm_get_failed)
FORTRAN_SYMBOL(PMPIX_Comm_iagree)
FORTRAN_SYMBOL(PMPIX_Comm_is_revoked)
FORTRAN_SYMBOL(PMPIX_Comm_revoke)
FORTRAN_SYMBOL(PMPIX_Comm_shrink)

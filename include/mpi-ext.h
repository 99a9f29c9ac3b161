/* Tagline's extensions to MPI. Valid as C99 and as C++11. */
#ifndef TAGLINE_MPI_EXT_H
#define TAGLINE_MPI_EXT_H

/* The library itself includes this file after the declarations of another ABI. */
#ifndef TAGLINE_MPI_FUNCTIONS_H
#include "mpi.h"
#endif

TAGLINE_BEGIN_EXPORTS

#define MPIX_CUDA_AWARE_SUPPORT 1

#ifdef TAGLINE_OPENMPI_ABI
#define OMPI_HAVE_MPI_EXT_FTMPI 1
#define MPIX_ROCM_AWARE_SUPPORT 0
int MPIX_Query_rocm_support(void);
#endif

/* Custom datatypes: objects that callbacks serialise. A message is the packed part, followed by the
 * regions in order. `buf` and `count` are those of the send or receive. A callback returns
 * MPI_SUCCESS, or an error code with which the operation then fails. It must not communicate. */
#define MPIX_HAVE_CUSTOM_DATATYPES 1

/* Makes the state of one operation. Without this callback the state is the context. */
typedef int MPIX_Type_custom_state_function(void* context, const void* buf, MPI_Count count,
                                            void** state);
/* Called once for each state that was made. */
typedef int MPIX_Type_custom_state_free_function(void* state);
/* The bytes in the packed part: those to send, or the most to receive. */
typedef int MPIX_Type_custom_query_function(void* state, const void* buf, MPI_Count count,
                                            MPI_Count* packed_size);
/* Writes up to dst_size bytes of the packed part, from offset on. Using none asks for more room. */
typedef int MPIX_Type_custom_pack_function(void* state, const void* buf, MPI_Count count,
                                           MPI_Count offset, void* dst, MPI_Count dst_size,
                                           MPI_Count* used);
typedef int MPIX_Type_custom_unpack_function(void* state, void* buf, MPI_Count count,
                                             MPI_Count offset, const void* src, MPI_Count src_size);
typedef int MPIX_Type_custom_region_count_function(void* state, void* buf, MPI_Count count,
                                                   MPI_Count* region_count);
/* Region i is reg_lens[i] elements of reg_types[i], which starts out as MPI_BYTE. */
typedef int MPIX_Type_custom_region_function(void* state, void* buf, MPI_Count count,
                                             MPI_Count region_count, void* reg_bases[],
                                             MPI_Count reg_lens[], MPI_Datatype reg_types[]);

/* Callbacks that are not needed may be null. If inorder is not zero, pack and unpack see each byte
 * once, at rising offsets. The type needs no commit, and is freed with MPI_Type_free. */
typedef int MPIX_Type_custom_constructor(MPIX_Type_custom_state_function* statefn,
                                         MPIX_Type_custom_state_free_function* state_freefn,
                                         MPIX_Type_custom_query_function* queryfn,
                                         MPIX_Type_custom_pack_function* packfn,
                                         MPIX_Type_custom_unpack_function* unpackfn,
                                         MPIX_Type_custom_region_count_function* region_countfn,
                                         MPIX_Type_custom_region_function* regionfn, void* context,
                                         int inorder, MPI_Datatype* type);
MPIX_Type_custom_constructor MPIX_Type_create_custom;
MPIX_Type_custom_constructor PMPIX_Type_create_custom;

#ifdef TAGLINE_MPICD_NAMES
#define MPI_Type_create_custom MPIX_Type_create_custom
#define MPI_Type_custom_state_function MPIX_Type_custom_state_function
#define MPI_Type_custom_state_free_function MPIX_Type_custom_state_free_function
#define MPI_Type_custom_query_function MPIX_Type_custom_query_function
#define MPI_Type_custom_pack_function MPIX_Type_custom_pack_function
#define MPI_Type_custom_unpack_function MPIX_Type_custom_unpack_function
#define MPI_Type_custom_region_count_function MPIX_Type_custom_region_count_function
#define MPI_Type_custom_region_function MPIX_Type_custom_region_function
#endif

TAGLINE_END_EXPORTS

#endif /* TAGLINE_MPI_EXT_H */

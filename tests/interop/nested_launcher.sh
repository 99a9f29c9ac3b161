#!/usr/bin/env bash
# Another MPI's launcher that a rank starts runs its own job on its own library.
#
# Usage: nested_launcher.sh ABI PACKAGER
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/common.sh"
use_packaged_mpi "$1" "$2"
launcher=mpiexec.$abi
[[ $2 == debian ]] || launcher=$prefix/bin/mpiexec
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader \
  OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_rmaps_base_oversubscribe=1 \
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

# Rank 0 names the library, and runs the command that it is given.
wrapper mpicc -o program -xc - <<<'#include <mpi.h>
  #include <stdio.h>
  #include <stdlib.h>
  int main(int count, char** arguments) {
    char library[MPI_MAX_LIBRARY_VERSION_STRING];
    int rank, size, length, status = 0;
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Get_library_version(library, &length);
    if (rank == 0) printf("%d ranks on %.7s\n", size, library);
    if (rank == 0 && count > 1) status = system(arguments[1]);
    MPI_Finalize();
    return status != 0;
  }'

for start in '' env '--abi '$abi' env'; do
  # shellcheck disable=SC2086 # it is several words
  run 3 $start ./program "$launcher -n 2 ./program"
  expect_output '^3 ranks on Tagline'
  expect_output '^2 ranks on (MPICH|Open MP)'
done

#!/usr/bin/env bash
# Debian's PETSc, which loads Open MPI's C++ and Fortran libraries, solves a system in several ways.
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/common.sh"
export TAGLINE_CHECK_IGNORE=C_RdTree_ # docs/checking.md says why
pkg-config --exists PETSc || skip "libpetsc-real-dev is not installed; run scripts/setup"

read -ra flags < <(pkg-config --cflags --libs PETSc)
"$STAGE/bin/mpicc" --abi=openmpi "$here/petsc_solve.c" "${flags[@]}" -o solve

solves() {
  run 3 "$@"
  expect_output '^solved: '
}
solves ./solve -ksp_type cg -pc_type gamg
solves ./solve -ksp_type pipecg -pc_type jacobi -sf_type window -viewer_binary_mpiio
solves ./solve -pc_type hypre
solves --abi none env "LD_PRELOAD=$(library_of openmpi)" \
  ./solve -pc_type lu -pc_factor_mat_solver_type superlu_dist

# The default parallel LU is MUMPS, which calls MPI from Fortran.
solves ./solve -pc_type lu -ksp_view
expect_output 'package used to perform factorization: mumps'
solves --abi none env "LD_PRELOAD=$(library_of openmpi)" ./solve -pc_type lu

#!/usr/bin/env bash
# conda-forge's builds of mpi4py take arrays in the stand-in driver's memory.
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/../interop/common.sh"

for environment in python-mpich python-openmpi; do
  need_conda "$environment"
  run 2 "$(conda_prefix "$environment")/bin/python" -B "$root/tests/gpu/arrays.py" driver
  expect_output '^the arrays are intact$'
done

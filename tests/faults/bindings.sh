#!/usr/bin/env bash
# A job recovers in C and through each interface of Fortran, with the error classes of each of $ABIS.
# shellcheck source=tests/faults/common.sh
source "$(dirname "$0")/common.sh"

recover() {
  local abi=$1 classes='101 102 103'
  [[ $abi != openmpi ]] || classes='75 76 77'
  "$2" --abi="$abi" "${@:3}" -o recovery
  run 0 mpiexec --with-ft ulfm -n 4 ./recovery
  expect_lines "3 $classes"{,,}
}

test_c() {
  local abi
  for abi in $ABIS; do recover "$abi" mpicc "$root/tests/faults/recovery.c"; done
}

test_fortran() {
  local abi interface
  [[ -x $STAGE/bin/mpifort ]] || { skip_case 'it was built without Fortran' && return; }
  for abi in $ABIS; do
    for interface in HEADER MODULE F08; do
      recover "$abi" mpifort -D$interface -fallow-argument-mismatch -w "$root/tests/faults/recovery.F90"
    done
  done
}

run_tests

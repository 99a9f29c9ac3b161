#!/usr/bin/env bash
# Programs that a packaged MPI's compilers build: C++ and MPI-1 ones run, and its own libraries of
# bindings load. tests/fortran has the Fortran programs.
#
# Usage: language_bindings.sh ABI PACKAGER
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/common.sh"
use_packaged_mpi "$1" "$2"
preloaded=(--abi none env "LD_PRELOAD=$ours")

binding_libraries_load() {
  local library found=0
  for library in "$libraries"/libmpi{_cxx,_mpifh,_usempif08}.so.40 \
    "$libraries"/libmpi{,ch}{cxx,fort}.so.12; do
    [[ -f $library && ${library##*.} == "${ours##*.}" ]] || continue
    LD_PRELOAD=$ours ldd -r "$library" 2>&1 | matching -E 'undefined|not found' |
      expect_none "what $library lacks"
    ((++found))
  done
  ((found >= 2)) || fail "too few libraries were found in $libraries"
}

cxx_programs_run() {
  wrapper mpicxx -w "$here/cxx_bindings.cpp" -o cxx
  run 2 ./cxx
  expect_output '^all is well: 12$'
  run 2 "${preloaded[@]}" ./cxx
  expect_output '^all is well: 12$'
}

removed_calls_work() {
  wrapper mpicc -w -DOMPI_OMIT_MPI1_COMPAT_DECLS=0 "$here/removed_calls.c" -o removed
  run 1 ./removed
  diff - <(grep -vE '^(tagline|  rank )' output) <<'END' || fail "the removed calls gave wrong results"
lower: -3 to 5, extent 8, size 4
lower inside: -3 to 105, extent 108, size 8
upper: 0 to 6, extent 6, size 4
upper inside: -100 to 6, extent 106, size 8
both: -3 to 6, extent 9, size 4
hvector: -3 to 15, extent 18, size 8
hindexed: 0 to 8, extent 8, size 4
marker: 0 to 0, extent 0, size 0
contents: 1
distance: 8
handled: 1
END
}

# expect_refusal TEXT RANKS ARGUMENT...
expect_refusal() {
  if attempt "${@:2}"; then fail "${*:3} ran"; fi
  [[ $(grep -c "$1" output) == 1 ]] || fail "${*:3} did not say '$1' once, but: $(cat output)"
}

wrong_preloads_are_explained() {
  local other=mpich
  [[ $abi != mpich ]] || other=openmpi
  [[ -f $(library_of $other) ]] || { skip_case "the $other ABI was not built" && return; }
  expect_refusal "preload Tagline's $(basename "$ours") instead" 1 \
    --abi none env "LD_PRELOAD=$(library_of $other)" ./removed
}

# Under MPICH's other soname, Debian's library loads too. No call may reach it.
nothing_falls_through() {
  local twin=(--abi none env "LD_PRELOAD=$(library_of mpich)")
  run 2 "${twin[@]}" ./cxx
  expect_output '^all is well: 12$'
  cat >extension.c <<'END'
#include <mpi.h>
int main(void) { return MPI_Init(0, 0) || MPIX_Grequest_class_allocate(0, 0, 0); }
END
  wrapper mpicc extension.c -o extension
  expect_refusal 'uses MPIX_Grequest_class_allocate, which Tagline lacks' 1 "${twin[@]}" ./extension
}

binding_libraries_load
# Open MPI 5 has no C++ bindings.
[[ $2-$abi == conda-openmpi ]] || cxx_programs_run
removed_calls_work
wrong_preloads_are_explained
[[ $2-$abi != debian-mpich ]] || nothing_falls_through
end_of_cases

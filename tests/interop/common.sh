# shellcheck shell=bash
# What the tests of other people's programs share.
# shellcheck source=tests/support/shell.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/shell.sh"
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

here=$root/tests/interop
# shellcheck disable=SC2034 # for the tests that source this
system_libraries=/usr/lib/$(cc -print-multiarch)

# attempt RANKS ARGUMENT...: runs mpiexec, with all that it prints going to the file `output`.
attempt() { TAGLINE_VERBOSE=on "$STAGE/bin/mpiexec" --timeout 100 -n "$@" >output 2>&1; }

# run RANKS ARGUMENT...: the same for a job that must succeed, and on Tagline.
run() {
  attempt "$@" || fail "${*:2} failed: $(tail -n 40 output)"
  grep -q "tagline: rank $(($1 - 1)): Tagline" output || fail "Tagline did not serve ${*:2}"
  matching -E 'different size|cannot be preloaded' output | expect_none "complaints of the loader"
}

# on_own_mpi ABI RANKS COMMAND...: a job on Debian's MPI of that ABI, which prints to `reference`.
on_own_mpi() {
  need_program "mpiexec.$1"
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
    OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo \
    timeout 100 "mpiexec.$1" -n "${@:2}" >reference 2>&1 ||
    fail "${*:3} does not run on $1: $(tail -n 40 reference)"
}

# use_packaged_mpi ABI PACKAGER: `wrapper mpicc ...` then runs that MPI's compiler wrapper. Its
# libraries are in $libraries, and $ours is Tagline's C library with the soname of its own.
# shellcheck disable=SC2034 # for the tests that call this
use_packaged_mpi() {
  abi=$1
  ours=$(library_of "$abi")
  if [[ $2 == debian ]]; then
    need_program "mpicc.$abi"
    wrapper() { "$1.$abi" "${@:2}"; }
    libraries=$system_libraries
    [[ $abi != mpich ]] || ours=$(dirname "$ours")/libmpich.so.12
  else
    need_conda "${abi}5"
    prefix=$(conda_prefix "${abi}5")
    libraries=$prefix/lib
    export {MPICH,OMPI}_CC=cc {MPICH,OMPI}_CXX=c++ {MPICH,OMPI}_FC=gfortran
    wrapper() { "$prefix/bin/$1" "${@:2}" -Wl,--allow-shlib-undefined,--disable-new-dtags,-rpath,"$libraries"; }
  fi
}

# expect_output PATTERN: the latest job printed a line that matches.
expect_output() { grep -qE -- "$1" output || fail "no line like '$1' in: $(tail -n 40 output)"; }

# expect_close WHAT VALUE REFERENCE TOLERANCE: they agree to within that share of the reference.
expect_close() {
  awk -v value="$2" -v reference="$3" -v tolerance="$4" \
    'BEGIN { exit !(value != "" && (value - reference) ^ 2 <= (tolerance * reference) ^ 2) }' ||
    fail "$1 is '$2', not $3"
}

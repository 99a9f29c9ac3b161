#!/usr/bin/env bash
# The Fortran test programs, through each interface, as Tagline's or a packaged MPI's compilers
# build them. Those of another MPI also run with the C library preloaded, beside their own Fortran
# libraries and beside Tagline's.
#
# Usage: programs.sh tagline [ABI] | programs.sh PACKAGER ABI
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/../interop/common.sh"
need_program gfortran
sources=$root/tests/fortran
interfaces=(MPIF_H USE_MPI USE_MPI_F08)

if [[ $1 == tagline ]]; then
  export TAGLINE_ABI=${2-standard}
  wrapper() { "$STAGE/bin/$1" "${@:2}"; }
else
  use_packaged_mpi "$2" "$1"
fi
case $1-${2-} in
  tagline-*pi*) features=(-DHAS_MPI_4 -DHAS_C_PTR_FORMS -DHAS_TARGET_BUFFERS) ;;
  tagline-) features=(-DHAS_MPI_4 -DHAS_MPI_5 -DHAS_C_PTR_FORMS -DHAS_TARGET_BUFFERS) ;;
  debian-mpich) features=(-DHAS_MPI_4 -DMODULE_LACKS_NULL_CONVERSION) ;;
  debian-openmpi) features=(-DHAS_C_PTR_FORMS) ;;
  conda-openmpi) features=(-DHAS_MPI_4 -DHAS_C_PTR_FORMS) ;;
  # Its module files are those of a later gfortran than Debian's.
  conda-mpich) features=(-DHAS_MPI_4) interfaces=(MPIF_H) ;;
esac

# Under mpiexec no library of the other MPI is loaded, so that need not be installed.
expect_only_tagline() {
  attempt 1 -env LD_TRACE_LOADED_OBJECTS 1 "$1"
  expect_output 'libmpi.*(fort|mpifh|usempi)'
  grep -E 'libmpi|libopen-pal' output | matching -vF "$(realpath "$STAGE")" |
    expect_none "libraries that are not Tagline's"
}

wrapper mpicc -c "$sources/other_language.c"
for interface in "${interfaces[@]}"; do
  flags=(-O1 "-D$interface" "${features[@]}" -w)
  programs=(arguments callbacks)
  # Without interfaces, gfortran refuses one routine's being given buffers of two types.
  [[ $interface == USE_MPI_F08 || $1$interface == taglineUSE_MPI ]] || flags+=(-fallow-argument-mismatch)
  [[ $interface != MPIF_H || $1 == tagline ]] || flags+=(-DHAS_REMOVED_CALLS)
  [[ $interface != USE_MPI_F08 || ${2-} == openmpi ]] || programs+=(sections)
  wrapper mpifort "${flags[@]}" -c "$sources/checks.F90"

  for program in "${programs[@]}"; do
    wrapper mpifort "${flags[@]}" "$sources/$program.F90" checks.o other_language.o -o "$program"
    run 2 "./$program"
    expect_output '^[1-9][0-9]* checks hold$'
    echo "$interface, $program: $(grep 'checks hold' output)"
    [[ $1 != tagline ]] || continue
    expect_only_tagline "./$program"
    for path in '' "$(dirname "$ours")"; do
      run 2 --abi none -env LD_PRELOAD "$ours" -env LD_LIBRARY_PATH "$path" "./$program"
      expect_output '^[1-9][0-9]* checks hold$'
    done
  done
done

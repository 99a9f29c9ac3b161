#!/usr/bin/env bash
# Programs that link Debian's parallel libraries, built with no other MPI's wrapper or header.
#
# Usage: linked_libraries.sh ABI
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/common.sh"
abi=$1
pkg-config --exists "hdf5-$abi" || skip "libhdf5-$abi-dev is not installed; run scripts/setup"
[[ -f /usr/include/fftw3-mpi.h ]] || skip "libfftw3-mpi-dev is not installed; run scripts/setup"
PATH=$STAGE/bin:$PATH

expect_only_tagline() {
  attempt 1 -env LD_TRACE_LOADED_OBJECTS 1 "$1"
  expect_output 'libmpi'
  grep -E 'libmpi(ch)?\.' output | matching -vF "$(realpath "$STAGE")" |
    expect_none "libraries that are not Tagline's"
}

# These flags name the other MPI's headers and library too.
read -ra flags < <(pkg-config --cflags --libs "hdf5-$abi")
mpicc --abi="$abi" -MD -MF headers "$here/hdf5_ranks.c" "${flags[@]}" -o ranks
grep -qF "include/tagline/$abi/mpi.h" headers || fail "another mpi.h was used: $(<headers)"
run 3 ./ranks
expect_output '^read: 0 1 2$'
expect_only_tagline ./ranks

# A program of the wrong ABI is told how to build it, however it starts.
expect_advice() {
  local advice=$1
  shift
  ! attempt 2 "$@" || fail "$* ran"
  expect_output "two ABIs are mixed: $advice"
}
mpicc "$here/hdf5_ranks.c" "${flags[@]}" -o mixed
for start in '' env; do
  expect_advice "this program is built for the standard ABI, but /.*libhdf5_$abi.* for the $abi ABI; \
build this program with .mpicc --abi=$abi" $start ./mixed
done

if [[ $abi == mpich ]]; then
  # No build of the program could serve both of these libraries.
  mpicc --abi=mpich "$here/fftw_transform.c" -Wl,--no-as-needed "${flags[@]}" -lfftw3_mpi -lfftw3 -o mixed
  expect_advice "/.*libhdf5_mpich.* is built for the mpich ABI, but /.*libfftw3_mpi" ./mixed
  exit
fi

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.18)
project(transform C)
find_package(MPI REQUIRED)
add_executable(transform "$here/fftw_transform.c")
target_link_libraries(transform fftw3_mpi fftw3 MPI::MPI_C)
END
cmake -G Ninja -B build -DMPI_COMPILER_FLAGS=--abi=openmpi >log && ninja -C build >log || fail "$(<log)"
run 3 build/transform
expect_output '^transformed: 64$'
expect_only_tagline build/transform

# A library of another ABI that is opened after MPI has started shows itself by its handles.
mpicc --abi=openmpi -shared -fPIC -o plugin.so -xc - <<<'#include <mpi.h>
  void work(void) { MPI_Barrier(MPI_COMM_WORLD); }'
mpicc -o host -xc - <<<'#include <dlfcn.h>
  #include <mpi.h>
  int main(void) { MPI_Init(0, 0); ((void (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "work"))(); }'
expect_advice "this program is built for the standard ABI, but ./plugin.so for the openmpi ABI" ./host

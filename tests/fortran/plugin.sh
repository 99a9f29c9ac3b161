#!/usr/bin/env bash
# Fortran code that is loaded with dlopen after MPI has started, as Python does, has its sentinels
# recognised although no library's symbols are global.
#
# Usage: plugin.sh tagline | plugin.sh PACKAGER ABI
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/../interop/common.sh"
need_program gfortran
if [[ $1 == tagline ]]; then
  wrapper() { "$STAGE/bin/$1" "${@:2}"; }
else
  use_packaged_mpi "$2" "$1"
fi

cat >start.c <<'END'
#include <mpi.h>
void enter(void) { MPI_Init(0, 0); }
END
cat >sum.f90 <<'END'
subroutine enter() bind(C)
  include 'mpif.h'
  integer :: total, ierror
  total = 21
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
  print '(a, i0)', 'total ', total
  call MPI_Finalize(ierror)
end
END
cat >host.c <<'END'
#include <dlfcn.h>
int main(int count, char** plugins) {
  for (int i = 1; i < count; ++i) ((void (*)(void))dlsym(dlopen(plugins[i], RTLD_NOW), "enter"))();
}
END
wrapper mpicc -shared -fPIC start.c -o start.so
wrapper mpifort -shared -fPIC sum.f90 -o sum.so
${TAGLINE_CC:-cc} host.c -ldl -o host
run 2 ./host ./start.so ./sum.so
expect_output '^total 42$'

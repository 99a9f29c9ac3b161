#!/usr/bin/env bash
# The public headers compile without a warning as C99 and C++11, and as later versions of both.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"

# A macro is checked only where it is used, so the program uses them all.
{
  echo '#include <mpi.h>'
  echo '#include <mpi.h>'
  [[ ! -f $root/include/mpi-ext.h ]] || echo '#include <mpi-ext.h>'
  echo 'int main(void) {'
  sed -nE 's/^#define (MPI_\w+) .*/  (void)\1;/p' "$root/include/mpi.h"
  echo '  return MPI_Init(0, 0);'
  echo '}'
} >program

flags=(-pedantic -Wall -Wextra -Wundef -Werror -fsyntax-only -I"$root/include" program)
for standard in c99 c17; do
  cc -x c -std=$standard -Wstrict-prototypes "${flags[@]}"
done
for standard in c++11 c++20; do
  c++ -x c++ -std=$standard "${flags[@]}"
done

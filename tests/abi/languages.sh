#!/usr/bin/env bash
# The public headers of each ABI compile without a warning as C99 and C++11, and as later versions
# of both.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"

for folder in "$STAGE/include" "$STAGE"/include/tagline/*; do
  [[ -d $folder ]] || continue
  # A macro is checked only where it is used, so the program uses them all.
  {
    echo '#include <mpi.h>'
    echo '#include <mpi.h>'
    echo '#include <mpi-ext.h>'
    echo 'int main(void) {'
    cc -E -dM "$folder/mpi.h" | awk '$2 ~ /^MPI_/ && NF > 2 { print "  (void)" $2 ";" }'
    echo '  return MPI_Init(0, 0);'
    echo '}'
  } >program

  flags=(-pedantic -Wall -Wextra -Wundef -Werror -fsyntax-only -I"$folder" program)
  for standard in c99 c17; do
    cc -x c -std=$standard -Wstrict-prototypes "${flags[@]}"
  done
  for standard in c++11 c++20; do
    c++ -x c++ -std=$standard "${flags[@]}"
  done
done

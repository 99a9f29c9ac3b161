#!/usr/bin/env bash
# With the header of each ABI, Clang warns of a buffer whose type is not its datatype's.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"
need_program clang-19

cat >program.c <<'END'
#include <mpi.h>
#include <stdint.h>
void use(int* ints, double* doubles, uint64_t* words, void* any, MPI_Datatype type, MPI_Comm c) {
  MPI_Send(ints, 1, MPI_INT, 0, 0, c);
  MPI_Send(doubles, 1, MPI_INT, 0, 0, c); /* wrong */
  MPI_Send(doubles, 8, MPI_BYTE, 0, 0, c);
  MPI_Send(any, 1, MPI_FLOAT, 0, 0, c);
  MPI_Bcast(doubles, 1, type, 0, c);
  MPI_Bcast(words, 1, MPI_UINT64_T, 0, c);
  MPI_Allreduce(MPI_IN_PLACE, doubles, 1, MPI_DOUBLE, MPI_SUM, c);
  MPI_Allreduce(doubles, ints, 1, MPI_DOUBLE, MPI_SUM, c); /* wrong */
  MPI_Gather(ints, 1, MPI_INT, doubles, 1, MPI_DOUBLE, 0, c);
  MPI_Gather(ints, 1, MPI_INT, ints, 1, MPI_LONG_LONG, 0, c); /* wrong */
  MPI_Pack(doubles, 1, MPI_DOUBLE, words, 8, ints, c);
  MPI_Unpack(words, 8, ints, doubles, 1, MPI_DOUBLE, c);
}
END
wrong=$(grep -n wrong program.c | cut -d : -f 1)

for folder in "$STAGE/include" "$STAGE"/include/tagline/*; do
  [[ -d $folder ]] || continue
  for language in c c++; do
    clang=(clang-19 -x "$language" -pedantic -Wall -Wextra -fsyntax-only -I"$folder" program.c)
    "${clang[@]}" 2>warnings
    [[ $(grep 'warning:' warnings | cut -d : -f 2) == "$wrong" ]] || fail "$folder: $(<warnings)"
    "${clang[@]}" -Werror -DTAGLINE_NO_TYPE_TAGS
  done
done

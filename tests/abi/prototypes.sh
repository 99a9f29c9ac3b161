#!/usr/bin/env bash
# mpi-functions.h declares every function and callback of the standard ABI, with the same types.
# shellcheck source=tests/abi/reference.sh
source "$(dirname "$0")/reference.sh"
find_reference conda-standard

# Names with a small letter: functions and types.
declared_in() { preprocess "$@" | grep -owE 'P?MPI_\w*[a-z]\w*' | sort -u; }

declared_in "${reference_flags[@]}" >theirs
declared_in -include "$root/include/mpi.h" >ours
(($(wc -l <theirs) > 1000)) || fail "too few names were found in $header"
comm -23 theirs ours | expect_none "declarations that mpi.h lacks"

# C11 lets a declaration be repeated only with the same type.
cat >both.c <<EOF
#include "$header"
typedef int MPI_Fint;
typedef MPI_Status MPI_F08_status;
#include "$root/include/mpi-functions.h"
EOF
cc -std=c11 -pedantic -Werror -fsyntax-only both.c

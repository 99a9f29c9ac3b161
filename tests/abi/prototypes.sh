#!/usr/bin/env bash
# mpi-functions.h declares every function and callback of the standard ABI, with the same types.
# shellcheck source=tests/abi/reference.sh
source "$(dirname "$0")/reference.sh"
find_reference conda-standard

# Names with a small letter: functions and types. The tags of structures are checked at the end.
declared_in() { preprocess "$@" | grep -owE 'P?MPI_\w*[a-z]\w*' | grep -vx 'MPI_T_.*_t' | sort -u; }

declared_in "${reference_flags[@]}" >theirs
declared_in -include "$STAGE/include/mpi.h" >ours
(($(wc -l <theirs) > 1000)) || fail "too few names were found in $header"
comm -23 theirs ours | expect_none "declarations that mpi.h lacks"

# C11 lets a declaration be repeated only with the same type.
cat >both.c <<EOF
#include "$header"
typedef int MPI_Fint;
typedef MPI_Status MPI_F08_status;
#include "$STAGE/include/mpi-functions.h"
EOF
cc -std=c11 -pedantic -Werror -fsyntax-only both.c

# The Forum's own header is newer than that one. C++ makes these types part of its symbols' names.
cat >forum.c <<EOF
#include "$STAGE/include/mpi.h"
typedef struct MPI_ABI_T_enum* MPI_T_enum;
typedef struct MPI_ABI_T_cvar_handle* MPI_T_cvar_handle;
typedef struct MPI_ABI_T_pvar_handle* MPI_T_pvar_handle;
typedef struct MPI_ABI_T_pvar_session* MPI_T_pvar_session;
typedef struct MPI_ABI_T_event_registration* MPI_T_event_registration;
typedef struct MPI_ABI_T_event_instance* MPI_T_event_instance;
#define REST MPI_Datatype, int, int, MPI_Comm, MPI_Info, MPI_Request*
int MPI_Psend_init(const void*, int, int, REST), MPI_Precv_init(void*, int, int, REST);
int (*send_c)(const void*, int, MPI_Count, REST) = MPI_Psend_init_c;
int (*receive_c)(void*, int, MPI_Count, REST) = MPI_Precv_init_c;
EOF
cc -std=c11 -pedantic -Werror -fsyntax-only forum.c

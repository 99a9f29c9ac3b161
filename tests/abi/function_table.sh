#!/usr/bin/env bash
# A mistake in libmpi/functions.def stops the build, with its line and its reason.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"

# exports_with ROW: the version script of the table with one more row.
exports_with() {
  cat "$root/libmpi/functions.def" - <<<"$1" >table.def
  python3 -B "$root/libmpi/generate/generate_c.py" table.def exports mpich
}

# expect_refusal ROW REASON
expect_refusal() {
  ! exports_with "$1" >/dev/null 2>refusal || fail "the row '$1' was accepted"
  [[ $(<refusal) == "table.def:$(wc -l <table.def): $2" ]] || fail "'$1' gave: $(<refusal)"
}

exports_with '9999 MPI_New(length n, out count[n] counts) large' >exports.map
grep -qF 'MPI_New_c; PMPI_New_c;' exports.map || fail "a new row is not exported"

expect_refusal 'MPI_New(comm)' "this is not a kind, a section or a row of a section"
expect_refusal '1 MPI_New(comm)' "id 1 is taken"
expect_refusal '9999 MPI_Barrier(comm)' "MPI_Barrier has a row already"
expect_refusal '9999 MPI_New(comm) slow' "there is no flag 'slow'"
expect_refusal '9999 MPI_New(colour)' "there is no kind 'colour'"
expect_refusal '9999 MPI_New(MPI_Comm* comm)' "'MPI_Comm* comm' is not a parameter"
expect_refusal '9999 MPI_New(rank[n] ranks)' "the length of ranks, 'n', is not a parameter"
expect_refusal '9999 MPI_New(count)' \
  "a row has the flag 'large' if, and only if, a kind in it has two types"

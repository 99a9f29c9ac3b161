#!/usr/bin/env bash
# Tagline exports all that a program can import from a packaged MPI's Fortran libraries, apart from
# extensions, and variables have the same sizes.
#
# Usage: symbols.sh PACKAGER ABI
# shellcheck source=tests/abi/reference.sh
source "$(dirname "$0")/../abi/reference.sh"
find_reference "$1-$2"

for companion in "$(dirname "$(library_of "$2")")"/libmpi*{fort,mpifh,usempi}*.so.*; do
  companion=$(dirname "$library")/${companion##*/}
  [[ ! -f $companion ]] || exports_of "$companion"
done | sort -u >theirs
exports_of "$(library_of "$2")" >ours

extensions='mpix|mpiext|stream|_delete_error_|ineighbor_alltoallv_init'
# A module's constants are compiled into the program. The rest serves only the library itself.
insides='^p?ompi_|^P?MPI_[A-Z]\w*_f(08)? |_cdesc |^_(init|fini) |^mpirinit|^MPIR?_[CF]_[A-Z]'
insides+='|_c_interface|_(c2f|f2c|c2f08|f082c|assign_\w+) |_MOD_mpi_\w+ OBJECT 4$'
grep -viE "$extensions" theirs | { grep -vE "$insides" && matching _link_constants_ theirs; } |
  sort -u >public
(($(wc -l <public) > 1000)) || fail "too few symbols were found beside $library"
join -v 1 public ours | expect_none "symbols that the $2 library lacks"
join public ours | awk '$2 != $4 || ($2 == "OBJECT" && $3 != $5)' |
  expect_none "symbols that differ (name, packaged, Tagline)"
echo "$(wc -l <public) symbols agree"

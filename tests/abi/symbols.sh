#!/usr/bin/env bash
# Every variable and predefined callback that a packaged header refers to is exported, and every
# variable has the size that it has in the packaged library: executables copy that many bytes.
#
# Usage: symbols.sh ABI PACKAGER
# shellcheck source=tests/abi/reference.sh
source "$(dirname "$0")/reference.sh"
abi=$1
find_reference "$2-$abi"

exports_of "$library" >theirs
exports_of "$(library_of "$abi")" >ours

# tests/fortran/symbols.sh has the objects that only MPICH's Fortran 2008 module uses.
preprocess -dD "${reference_flags[@]}" | grep -owE '\w+' | sort -u | join - theirs |
  awk '$2 == "OBJECT" || $1 ~ /^(OMPI_C|MPIR)_.*_(FN|fn)$/ { print $1 }' |
  matching -vE '^MPIR_(F08|C)_' >public
(($(wc -l <public) >= 8)) || fail "too few symbols were found in $library"
join -v 1 public ours | expect_none "symbols that the $abi library lacks"

# The Fortran status blocks grew from 8 to 24 bytes in Open MPI 5; the larger size serves both.
join theirs ours | awk '$2 != $4 || ($2 == "OBJECT" && $3 != $5)' |
  matching -vE '^mpi_fortran_status(es)?_ignore_ OBJECT 8 OBJECT 24$' |
  expect_none "symbols that differ (name, $library, Tagline)"

echo "$(wc -l <public) symbols agree with $library"

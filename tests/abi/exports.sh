#!/usr/bin/env bash
# The libraries export the same functions, each declared and with its profiling twin, and nothing
# of their insides.
#
# Usage: exports.sh ABI...
# shellcheck source=tests/abi/reference.sh
source "$(dirname "$0")/reference.sh"

function_name='P?MPIX?_\w*[a-z]\w*'

# What an ABI exports besides functions. symbols.sh compares these with the packaged libraries.
fortran_names='P?MPIX?_[A-Z0-9_]+|p?mpix?_\w+|__mpi_\w+_MOD_\w+|tagline_adopt_sentinels'
declare -A other_names=(
  [standard]='MPI_F(08)?_STATUS(ES)?_IGNORE|p?mpix?_\w+_'
  [mpich]="$fortran_names|MPI[IR]_\w+|pmpir_\w+|mpi(priv|fcmb)._"
  [openmpi]="$fortran_names|OMPI_C_MPI_\w+_FN|ompi_\w+"
)
# The other two ABIs add extensions, and what MPI 3.0 removed.
additions='P?MPIX_\w+|P?MPI_(Address|Errhandler_(create|get|set)|Type_(extent|hindexed|hvector|lb|struct|ub))'

names_in() { exports_of "$(library_of "$1")" | cut -d ' ' -f 1; }

names_in standard | grep -xE "$function_name" >functions
grep -qx MPI_Init functions || fail "MPI_Init is not exported"
sed 's/^P//' functions | sort | uniq -u | expect_none "functions without a twin"

for header in "$STAGE"/include/*.h; do
  preprocess -include "$STAGE/include/mpi.h" -include "$header"
done | grep -owE "$function_name" | sort -u >declared
comm -23 functions declared | matching -v '^PMPIX_' | expect_none "functions that no header declares"

for abi; do
  names_in "$abi" | grep -xE "$function_name" | comm -3 functions - |
    matching -vxE $'\t'"($additions)" |
    expect_none "functions of only the standard library, or (indented) only the $abi one"
  names_in "$abi" | matching -vxE "$function_name|${other_names[$abi]}" |
    expect_none "symbols that leak from the $abi library"

  library=$(library_of "$abi")
  readelf --dynamic "$library" >dynamic
  grep -qF "soname: [$(basename "$library")]" dynamic || fail "$library has the wrong soname"
  # A library bound to itself would miss an executable's copies of its variables, and a run path
  # can mix two versions of UCX in one process.
  matching -E 'SYMBOLIC|RUNPATH' dynamic | expect_none "unwanted entries in $library"
done

#!/usr/bin/env bash
# Compares every constant, type and status field of an ABI with a packaged header. The names come
# from the headers themselves, so none can be forgotten.
#
# Usage: constants.sh ABI PACKAGER
# shellcheck source=tests/abi/reference.sh
source "$(dirname "$0")/reference.sh"
abi=$1
find_reference "$2-$abi"
our_folders=(-I"$STAGE" -I"$STAGE/include" -I"$root")
our_flags=("${our_folders[@]}" -include "$root/libmpi/abi/$abi/abi.hpp")

# Names in capitals that are no constants of an ABI: status fields, helpers for format strings,
# one library's private bounds and keys, and the numbers of MPICH's QMPI hooks.
not_constants='MPI_(SOURCE|TAG|ERROR|AINT_FMT_.*|T_.*_INVALID|ATTR_PREDEFINED_KEY_MAX|INFO_KEY_SESSION_PSET_SIZE)'
qmpi_hooks='^ *MPI_\w+_T( = 0)?,?$'

# Values that are meant to differ: the MPICH ABI has the version of MPICH 5, and MPICH 4.0 has a
# null handle for MPI_INTEGER16.
case $2-$abi in
  debian-mpich) differing='MPI_(VERSION|INTEGER16)' ;;
  *) differing= ;;
esac

# Macros with a value, enumerators and variables.
constants_in() {
  {
    preprocess -dM "$@" | sed -nE 's/^#define (MPI_[A-Z0-9_]+) +[^ ].*/\1/p'
    preprocess "$@" | sed -E 's/"[^"]*"//g' | matching -vE "$qmpi_hooks" |
      matching -owE 'MPI_[A-Z0-9_]+'
  } | matching -vxE "$not_constants" | sort -u
}

# The types of mpi.h that the reference knows too, but not those of functions.
shared_types() {
  preprocess -include "$STAGE/include/mpi.h" | grep -oP '^(typedef .*|\}) \KMPI_\w+(?=;$)' |
    grep -v '_errhandler_fn$' | sort |
    comm -12 - <(preprocess -dD "${reference_flags[@]}" | grep -owE 'MPI_\w+' | sort -u)
}

# The members of the structure that has MPI_SOURCE, private ones too.
status_fields() {
  preprocess "${reference_flags[@]}" | tr -d '\n' | grep -oE '\{[^{}]* MPI_SOURCE;[^{}]*\}' |
    sed -n 1p | grep -oP '\w+(?=(\[\d+\])?;)'
}

# facts CONSTANTS FLAG...: builds and runs a program that prints the facts of a header.
facts() {
  {
    echo 'int main() {'
    sed 's/.*/CONSTANT(&)/' "$1"
    sed 's/.*/TYPE(&)/' types
    sed 's/.*/FIELD(&)/' fields
    echo '}'
  } >facts.cpp
  shift
  c++ -std=c++20 "$@" -include "$root/tests/abi/facts.hpp" facts.cpp "${objects[@]}" \
    -fPIC -rdynamic -ldl -o facts
  ./facts | sort
}

constants_in "${reference_flags[@]}" >their_names
constants_in "${our_flags[@]}" >our_names
constants_in -include "$STAGE/include/mpi.h" >standard_names
shared_types >types
status_fields >fields
(($(wc -l <their_names) > 300 && $(wc -l <types) > 15 && $(wc -l <fields) > 3)) ||
  fail "too few names were found in $header"

comm -23 their_names our_names | expect_none "constants of $header that the $abi ABI lacks"
comm -23 standard_names our_names | expect_none "constants of mpi.h that the $abi ABI lacks"

objects=()
for source in "$root/libmpi/abi/$abi/symbols.cpp" "$root/libmpi/fortran/sentinels.cpp"; do
  [[ -f $source ]] || continue
  objects+=("$(basename "$source" .cpp).o")
  c++ -std=c++20 -fPIC "${our_folders[@]}" -I"$root/libmpi/abi/$abi" -c "$source"
done
facts their_names "${reference_flags[@]}" >theirs
facts our_names "${our_flags[@]}" >ours

join -a 1 theirs ours | awk '$2 != $3' | matching -vE "^($differing) " |
  expect_none "values that differ (name, $header, Tagline)"

# Open MPI raises MPI_ERR_ARG for a bad error handler, and has no class of its own for that.
if [[ $abi == openmpi ]]; then
  [[ $(awk '/^MPI_ERR_(ARG|ERRHANDLER) / { print $2 }' ours | uniq -c) == *" 2 "* ]] ||
    fail "MPI_ERR_ERRHANDLER is not MPI_ERR_ARG"
  sed -i '/^MPI_ERR_ERRHANDLER /d' ours
fi

# The values that Tagline chose for constants that the package lacks must be unused.
for family in '(T_)?ERR' COMBINER COMM_TYPE T_BIND; do
  grep -E "^MPI_${family}_" ours | sort -k 2 | uniq -D -f 1 | expect_none "constants with one value"
done

echo "$(wc -l <theirs) facts agree with $header"

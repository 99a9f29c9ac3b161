# shellcheck shell=bash disable=SC2034 # the variables are for the tests that source this
# The packaged MPI libraries that define the three ABIs.
# shellcheck source=tests/support/shell.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/shell.sh"

# Sets $header and $library to those of a package, or skips the test.
find_reference() {
  local triplet
  triplet=$(cc -print-multiarch)
  case $1 in
    conda-standard) in_conda mpich5 mpi_abi.h libmpi_abi.so ;;
    conda-mpich) in_conda mpich5 mpi.h libmpi.so.12 ;;
    conda-openmpi) in_conda openmpi5 mpi.h libmpi.so.40 ;;
    debian-mpich)
      in_debian libmpich-dev "/usr/include/$triplet/mpich/mpi.h" "/usr/lib/$triplet/libmpich.so.12"
      ;;
    debian-openmpi)
      in_debian libopenmpi-dev "/usr/lib/$triplet/openmpi/include/mpi.h" \
        "/usr/lib/$triplet/libmpi.so.40"
      ;;
    *) fail "unknown reference $1" ;;
  esac
  # No C++ bindings, but the names that MPI 3.0 removed, which old binaries use.
  reference_flags=(-include "$header" -I"$(dirname "$header")" -w
    -DMPICH_SKIP_MPICXX -DOMPI_SKIP_MPICXX -DOMPI_OMIT_MPI1_COMPAT_DECLS=0)
}

in_conda() {
  need_conda "$1"
  header=$(conda_prefix "$1")/include/$2
  library=$(conda_prefix "$1")/lib/$3
}

in_debian() {
  header=$2
  library=$3
  [[ -f $header && -f $library ]] || skip "Debian's $1 is not installed; run scripts/setup"
}

# preprocess FLAG...: the text of the header that the flags include.
preprocess() { c++ -std=c++20 -E -P -x c++ /dev/null "$@"; }

# Prints "name type bytes" for each symbol that a library exports.
exports_of() {
  readelf --wide --dyn-syms "$1" |
    awk '$1 ~ /^[0-9]+:$/ && $5 != "LOCAL" && $7 != "UND" { print $8, $4, $3 }' | sort
}

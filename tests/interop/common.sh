# shellcheck shell=bash
# What the tests of other people's programs share.
# shellcheck source=tests/support/shell.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/shell.sh"
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

here=$root/tests/interop
# shellcheck disable=SC2034 # for the tests that source this
system_libraries=/usr/lib/$(cc -print-multiarch)

# attempt RANKS ARGUMENT...: runs mpiexec, with all that it prints going to the file `output`.
attempt() { TAGLINE_VERBOSE=on "$STAGE/bin/mpiexec" --timeout 100 -n "$@" >output 2>&1; }

# run RANKS ARGUMENT...: the same for a job that must succeed, and on Tagline.
run() {
  attempt "$@" || fail "${*:2} failed: $(tail -n 40 output)"
  grep -q "tagline: rank $(($1 - 1)): Tagline" output || fail "Tagline did not serve ${*:2}"
  matching -E 'different size|cannot be preloaded' output | expect_none "complaints of the loader"
}

# expect_output PATTERN: the latest job printed a line that matches.
expect_output() { grep -qE -- "$1" output || fail "no line like '$1' in: $(tail -n 40 output)"; }

# expect_close WHAT VALUE REFERENCE TOLERANCE: they agree to within that share of the reference.
expect_close() {
  awk -v value="$2" -v reference="$3" -v tolerance="$4" \
    'BEGIN { exit !(value != "" && (value - reference) ^ 2 <= (tolerance * reference) ^ 2) }' ||
    fail "$1 is '$2', not $3"
}

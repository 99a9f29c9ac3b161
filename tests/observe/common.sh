# shellcheck shell=bash
# The start of each test of what Tagline says about a program. It builds the C program that has the
# script's name, whose lines are found by the comments at their ends.
# shellcheck source=tests/launcher/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../launcher/common.sh"
source_file=$(realpath "${0%.sh}.c")
program=$scratch/$(basename "$0" .sh)
mpicc -g -D_GNU_SOURCE -I"$root" "$source_file" -o "$program" -pthread

# site NAME: "file.c:12", for the line that ends in "// NAME".
site() { echo "${source_file##*/}:$(grep -n "// $1\$" "$source_file" | cut -d: -f1)"; }

expect_error() { grep -qE -- "$1" err || fail "expected a line like '$1': $(<err)"; }
expect_no_error() { ! grep -qE -- "$1" err || fail "expected no line like '$1': $(<err)"; }

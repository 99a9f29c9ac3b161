#!/usr/bin/env bash
# Debian's NetPIPE, built for another MPI library, passes its integrity check on Tagline.
#
# Usage: netpipe.sh ABI PROGRAM preload|automatic
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"
abi=$1
program=$2
need_program "$program"

case $3 in
  preload) launch=(--abi none env "LD_PRELOAD=$(library_of "$abi")") ;;
  automatic) launch=() ;;
  *) fail "unknown way to substitute: $3" ;;
esac

# Three rounds of each size up to 4 MiB, which takes every protocol.
TAGLINE_VERBOSE=on "$STAGE/bin/mpiexec" --timeout 60 -n 2 "${launch[@]}" \
  "$program" -i -n 3 -u 4194304 -o results >output 2>&1 || fail "$program failed: $(cat output)"
cat output

for rank in 0 1; do
  grep -q "tagline: rank $rank: Tagline" output || fail "Tagline did not serve rank $rank"
done
matching -iE 'fail|different size|cannot be preloaded' output | expect_none "complaints"
grep -qE ' [0-9]{7} bytes .*Integrity check passed' output || fail "no large message was checked"

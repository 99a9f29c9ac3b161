#!/usr/bin/env bash
# MUMPS's own test programs, in all four precisions, find the solution that they find on Open MPI.
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/common.sh"
tests=/usr/lib/mumps
[[ -x $tests/dsimpletest ]] || skip "mumps-test is not installed; run scripts/setup"

solution() { sed -n '/Solution is/,$p' "$1" | grep -v '^tagline'; }

for test in s:real d:real c:cmplx z:cmplx; do
  program=$tests/${test%:*}simpletest
  input=$tests/input_simpletest_${test#*:}
  on_own_mpi openmpi 3 "$program" <"$input"
  grep -q 'Solution is .*[0-9]' reference || fail "$program gave no solution: $(tail reference)"
  run 3 "$program" <"$input"
  diff <(solution reference) <(solution output) || fail "$program found another solution"
done
run 3 --abi none env "LD_PRELOAD=$(library_of openmpi)" "$program" <"$input"
diff <(solution reference) <(solution output) || fail "with LD_PRELOAD, it found another solution"

#!/usr/bin/env bash
# ScaLAPACK's own tests, as Debian builds them for an ABI, pass their residual checks on four ranks.
#
# Usage: scalapack.sh ABI [PROGRAM...]      (default: the main factorizations)
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/common.sh"
export TAGLINE_CHECK_IGNORE=BI_ # docs/checking.md says why
tests=$system_libraries/scalapack/$1-tests
[[ -d $tests ]] || skip "scalapack-mpi-test is not installed; run scripts/setup"
shift
(($#)) || set -- xdlu xzllt xsqr xdinv xdtrd

cp "$tests"/*.dat .
for program; do
  run 4 "$tests/$program"
  expect_output '^ *[1-9][0-9]* +tests completed and passed residual checks'
  expect_output '^ *0 +tests completed and failed'
  grep 'passed residual' output
done

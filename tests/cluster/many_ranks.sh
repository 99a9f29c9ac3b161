#!/usr/bin/env bash
# Far more ranks than cores, on this one host.
# shellcheck source=tests/launcher/common.sh
source "$(dirname "$0")/../launcher/common.sh"

test_256_ranks_start_reduce_and_finish() {
  mpicc "$root/tests/cluster/footprint.c" -o footprint
  run 0 mpiexec --timeout 240 -n 256 ./footprint
  [[ $(<out) == "256 ranks, sum 32640, "* ]] || fail "wrong result: $(<out)"
}

run_tests

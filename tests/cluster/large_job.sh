#!/usr/bin/env bash
# 512 ranks on 32 hosts, under mpiexec and under srun.
testbed_options=(--slurm --nodes 32)
# shellcheck source=tests/cluster/common.sh
source "$(dirname "$0")/common.sh"
export NODES=32 MPIEXEC_TIMEOUT=600
launch=(timeout 600 "$root/tests/cluster/launch" 512)

test_512_ranks_start_reduce_and_end() {
  local launcher
  mpicc "$root/tests/cluster/footprint.c" -o footprint
  for launcher in ssh pmi2; do
    LAUNCHER=$launcher run 0 "${launch[@]}" "$PWD/footprint"
    [[ $(<out) == "512 ranks, sum 130816, "* ]] || fail "wrong result: $(<out)"
    cat out
  done
}

test_a_deadlock_among_them_takes_under_20_lines() {
  local launcher status
  for launcher in ssh pmi2; do
    status=0
    LAUNCHER=$launcher "${launch[@]}" "$client" deadlock 300 >out 2>err || status=$?
    ((status != 0 && status != 124)) || fail "status $status under $launcher: $(<err)"
    matching -vE '^(srun|slurmstepd): ' err | tee report
    expect_error 'deadlock: no rank can go on'
    grep -qE '^ +rank 300 +MPI_Sendrecv .*from rank 0' report || fail "rank 300 is not shown"
    (($(wc -l <report) < 20)) || fail "the report is too long"
  done
}

run_tests

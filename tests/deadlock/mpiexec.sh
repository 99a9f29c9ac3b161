#!/usr/bin/env bash
# What mpiexec adds to the ranks' own search: reports on demand, and word of ranks that have exited.
# shellcheck source=tests/deadlock/common.sh
source "$(dirname "$0")/common.sh"
# These programs leave without closing MPI, and a report of leaks would change their status.
export LSAN_OPTIONS=detect_leaks=0

test_a_rank_that_has_exited_is_left_out() {
  local rank
  for rank in 0 4; do
    LEAVER=$rank run 3 mpiexec -n 8 stuck session_failed
    expect_error 'deadlock: no rank can go on' "rank $rank has exited" "rank 7 MPI_Recv from rank $rank"
  done
}

test_the_ranks_need_no_word_from_mpiexec() {
  local shm
  for shm in on off; do
    run 123 mpiexec -n 3 env TAGLINE_JOB_WATCH= TAGLINE_SHM=$shm stuck early_finalize
    expect_error 'tagline: deadlock: no rank can go on' 'ranks 0,2 MPI_Barrier' 'rank 1 MPI_Finalize'
  done
  run 123 timeout 30 stuck cycle
  expect_error 'tagline: deadlock: no rank can go on' 'rank 0 MPI_Recv from rank 0'
}

test_ranks_that_wait_for_the_same_finalizing_one_share_a_report() {
  TAGLINE_DEADLOCK_MILLISECONDS=1000 run 123 mpiexec -n 6 env TAGLINE_JOB_WATCH= stuck orphans
  expect_error 'deadlock: ranks 2-5 can never go on: they wait for rank 1, which is finalizing' \
    'ranks 2-5 MPI_Recv from rank 1, tag 7' 'rank 1 MPI_Finalize'
  expect_equal "$(grep -vc ^mpiexec: err)" 3
}

test_the_user_chooses_what_happens() {
  expect_survival 'deadlock: no rank can go on' mpiexec --on-deadlock warn -n 2 stuck cycle
  run 124 mpiexec --on-deadlock off --timeout 0.5 -n 2 stuck early_finalize
  matching deadlock err | expect_none 'it was not off'
  run 2 mpiexec --on-deadlock maybe true
  expect_message 'use abort, warn or off'
}

shows_the_waiting_ranks() {
  kill -"$1" "$2"
  sleep 0.4
  has_error 'ranks 0,2  *MPI_Allreduce'
}

test_a_running_job_reports_on_demand() {
  local signal status
  for signal in USR1 QUIT; do
    rm -f out err
    # A shell has its background jobs ignore SIGQUIT.
    env --default-signal=QUIT mpiexec -n 3 stuck one_computes >out 2>err &
    eventually test -s out
    eventually shows_the_waiting_ranks "$signal" $!
    expect_error 'mpiexec: what the ranks are doing:' 'rank 1 outside MPI'
    kill -TERM $!
    wait $! || status=$?
    expect_equal "$status" 143
  done
}

test_the_time_limit_brings_a_report_of_where_each_rank_is() {
  run 124 mpiexec --timeout 2 -n 4 stuck each_state : sh -c 'stuck each_state; :'
  expect_error 'reached its time limit' 'rank 0 MPI_Recv from rank 1, tag 0' 'rank 1 outside MPI' \
    'rank 2 polling in vain with MPI_Test' 'rank 3 polling in vain with MPI_Iprobe' \
    'holds an unreceived message from rank 0 with tag 8' 'rank 4 outside MPI'
  has_source_lines || return 0
  expect_place 'rank 1 .*' computes
  expect_place 'rank 2 .*' tests
  expect_place 'rank 3 .*' probes
  expect_place 'rank 4 .*' sleeps
}

test_init_does_not_wait_for_a_rank_that_has_exited() {
  run 1 mpiexec -n 2 stuck cycle : true
  expect_error 'rank 2 (true) left without calling MPI_Init'
}

test_children_that_finalize_hide_no_deadlock() {
  run 123 mpiexec --bind-to hwthread -n 2 env OPEN=child stuck cycle_beside_object
  expect_error 'no rank can go on' MPI_Recv
}

run_tests

#!/usr/bin/env bash
# Jobs that cannot finish end by themselves and say why.
# shellcheck source=tests/deadlock/common.sh
source "$(dirname "$0")/common.sh"
# These programs leave without closing MPI, and a report of leaks would change their status.
export LSAN_OPTIONS=detect_leaks=0

has_error() { grep -qs "$1" err; }

test_a_wrong_tag_shows_beside_the_message_that_came() {
  local shm
  for shm in on off; do
    TAGLINE_SHM=$shm run 123 mpiexec -n 8 stuck wrong_tag
    expect_error 'mpiexec: deadlock: no rank can go on' \
      'ranks 0,2-7 MPI_Allreduce on MPI_COMM_WORLD, waiting for rank 1 ' \
      'rank 1 MPI_Recv from rank 0, tag 7, on MPI_COMM_WORLD ' \
      $'\n holds an unreceived message from rank 0 with tag 8'
    expect_lines printf\ {0..7} cout\ {0..7}
  done
}

test_the_caller_is_named() {
  if ! pkg-config --exists libdw; then
    [[ ${CI-} != true ]] || fail 'elfutils is not installed'
    return
  fi
  run 123 mpiexec -n 2 stuck wrong_tag
  expect_error "sum (stuck.cpp:$(grep -n MPI_Allreduce "$root/tests/deadlock/stuck.cpp" |
    cut -d: -f1 | head -1))"
}

test_a_large_ring_takes_one_row() {
  run 123 mpiexec -n 64 stuck cycle
  expect_error 'ranks 0-63 MPI_Recv from rank r+1, tag 0, on MPI_COMM_WORLD'
  expect_equal "$(wc -l <err)" 3
}

test_each_blocking_call_says_what_it_waits_for() {
  run 123 mpiexec -n 6 stuck each_call
  expect_error 'rank 0 MPI_Ssend to rank 1, tag 1, on MPI_COMM_WORLD' \
    'rank 1 MPI_Send to rank 0, tag 2,' 'rank 2 MPI_Probe from any rank, any tag,' \
    'rank 3 MPI_Mprobe from rank 0, tag 3, on MPI_COMM_SELF' \
    'rank 4 MPI_Waitany from rank 0, tag 4,' ' or from rank 1, tag 5,' \
    'rank 5 MPI_Waitall from rank 0, tag 4,' ' and from rank 1, tag 5,'
}

test_communicators_go_by_their_names() {
  run 123 mpiexec -n 4 stuck named_communicator
  expect_error 'MPI_Comm_dup on MPI_COMM_WORLD, waiting for rank 2' \
    'rank 2 MPI_Barrier on rows, waiting for world rank 3' 'from rank 0 with tag 3, on rows'
}

test_windows_and_files_are_covered() {
  local shm
  for shm in on off; do
    TAGLINE_SHM=$shm run 123 mpiexec -n 4 stuck window_and_file
    expect_error 'waiting for the lock at rank 3' 'rank 2 MPI_Win_fence' 'ranks 0,3 MPI_File_close'
  done
  expect_error 'on a window, waiting for rank 0 to call MPI_Win_fence'
}

test_sessions_are_covered() {
  run 123 mpiexec -n 2 stuck session_left
  expect_error 'rank 0 MPI_Recv from rank 1' 'rank 1 exit waiting for the other ranks'
  run 3 mpiexec -n 2 stuck session_failed
  expect_error 'deadlock' 'rank 1 has exited'
}

test_finalize_completes_no_barrier() {
  run 123 mpiexec -n 4 stuck early_finalize
  expect_error 'ranks 0,2-3 MPI_Barrier on MPI_COMM_WORLD, waiting for rank 1' 'rank 1 MPI_Finalize'
  expect_lines printf\ {0..3}
}

test_a_broadcast_completes_no_barrier() {
  run 123 mpiexec -n 3 stuck different_collectives
  expect_error 'the ranks disagree on collective 1 on MPI_COMM_WORLD' \
    'ranks 1-2 called a barrier' 'rank 0 called a broadcast with root 0'
  expect_none 'a rank went on' <out
}

test_different_roots_are_told() {
  run 123 mpiexec -n 2 stuck different_roots
  expect_error 'the ranks disagree on collective 2 on MPI_COMM_WORLD' \
    'rank 0 called a broadcast with root 1' 'rank 1 called a broadcast with root 0'
}

test_an_orphaned_wait_ends_the_job_while_others_work() {
  run 123 mpiexec -n 3 stuck orphaned_wait
  expect_error 'deadlock: rank 0 can never go on' 'rank 1 MPI_Finalize' 'rank 2 outside MPI'
}

test_an_orphaned_wait_needs_no_launcher_to_tell() {
  local shm
  for shm in on off; do
    run 123 mpiexec -n 3 env TAGLINE_JOB_WATCH= TAGLINE_SHM=$shm stuck orphaned_wait
    expect_error 'tagline: rank 0: deadlock: it waits for rank 1, which is finalizing' \
      'MPI_Recv from rank 1, tag 7, on MPI_COMM_WORLD' 'message from rank 1 with tag 8'
  done
  run 123 mpiexec -n 9 env TAGLINE_JOB_WATCH= stuck orphaned_wildcard
  expect_error 'it waits for rank 1 and 7 more, which are finalizing'
  run 123 timeout 30 stuck cycle
  expect_error 'deadlock: it waits for itself'
}

test_threads_that_cannot_help_do_not_save_a_job() {
  run 123 mpiexec -n 2 stuck idle_threads
  expect_error 'MPI_Recv from any rank, tag 9' 'MPI_Recv from rank 1, tag 0'
  run 123 mpiexec -n 2 stuck funneled_busy_thread
}

# expect_survival REPORT MPIEXEC_ARGUMENT...: the job makes that report once, and goes on.
expect_survival() {
  local report=$1 status=0
  shift
  mpiexec -n 2 "$@" 2>err &
  eventually has_error "$report"
  sleep 0.3
  kill -TERM $!
  wait $! || status=$?
  expect_equal "$status $(grep -c "$report" err)" '143 1'
}

test_without_proof_the_job_goes_on() {
  expect_survival 'may be stuck' stuck busy_thread
  expect_error "but its thread 'stuck' may yet call MPI"
  rm err
  expect_survival 'may be stuck' stuck timer
  expect_error 'but it has a timer running'
}

test_the_user_chooses_what_happens() {
  expect_survival 'deadlock: no rank can go on' --on-deadlock warn stuck cycle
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
    rm -f out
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

test_the_time_limit_brings_a_report() {
  run 124 mpiexec --timeout 2 -n 3 stuck one_computes
  expect_error 'reached its time limit' 'rank 1 outside MPI' \
    'ranks 0,2 MPI_Allreduce on MPI_COMM_WORLD, waiting for rank 1'
}

test_init_does_not_wait_for_a_rank_that_has_exited() {
  run 1 mpiexec -n 2 stuck cycle : true
  expect_error 'rank 2 (true) left without calling MPI_Init'
}

test_no_open_object_hides_a_deadlock() {
  local kind
  for kind in created dynamic allocated file session port tool collective partitioned child handler; do
    OPEN=$kind run 123 mpiexec --bind-to hwthread -n 2 stuck cycle_beside_object
    expect_error 'no rank can go on' MPI_Recv
  done
  # With the usual delay, the thread that serves windows may become the one that polls.
  OPEN=created TAGLINE_DEADLOCK_MILLISECONDS=1000 run 123 mpiexec -n 2 stuck cycle_beside_object
}

run_tests

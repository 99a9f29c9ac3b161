#!/usr/bin/env bash
# Jobs that cannot finish end by themselves and say why, under any launcher.
# shellcheck source=tests/deadlock/common.sh
source "$(dirname "$0")/common.sh"
# These programs leave without closing MPI, and a report of leaks would change their status.
export LSAN_OPTIONS=detect_leaks=0

test_a_wrong_tag_shows_beside_the_message_that_came() {
  local shm
  for shm in on off; do
    TAGLINE_SHM=$shm stick 8 stuck wrong_tag
    expect_error "$speaker: deadlock: no rank can go on" \
      'ranks 0,2-7 MPI_Allreduce on MPI_COMM_WORLD, waiting for rank 1 ' \
      'rank 1 MPI_Recv from rank 0, tag 7, on MPI_COMM_WORLD ' \
      $'\n holds an unreceived message from rank 0 with tag 8'
    expect_lines printf\ {0..7} cout\ {0..7}
  done
}

test_the_caller_is_named() {
  has_source_lines || return 0
  stick 2 stuck wrong_tag
  expect_place ' sum' reduces
}

test_a_large_ring_takes_one_row() {
  stick 64 stuck cycle
  expect_error 'ranks 0-63 MPI_Recv from rank r+1, tag 0, on MPI_COMM_WORLD'
  expect_equal "$(grep -cE "^( |$speaker: )" err)" 3
}

test_each_blocking_call_says_what_it_waits_for() {
  stick 6 stuck each_call
  expect_error 'rank 0 MPI_Ssend to rank 1, tag 1, on MPI_COMM_WORLD' \
    'rank 1 MPI_Send to rank 0, tag 2,' 'rank 2 MPI_Probe from any rank, any tag,' \
    'rank 3 MPI_Mprobe from rank 0, tag 3, on MPI_COMM_SELF' \
    'rank 4 MPI_Waitany from rank 0, tag 4,' ' or from rank 1, tag 5,' \
    'rank 5 MPI_Waitall from rank 0, tag 4,' ' and from rank 1, tag 5,'
}

test_communicators_go_by_their_names() {
  stick 4 stuck named_communicator
  expect_error 'MPI_Comm_dup on MPI_COMM_WORLD, waiting for rank 2' \
    'rank 2 MPI_Barrier on rows, waiting for world rank 3' 'from rank 0 with tag 3, on rows'
}

test_windows_and_files_are_covered() {
  local shm
  for shm in on off; do
    TAGLINE_SHM=$shm stick 4 stuck window_and_file
    expect_error 'waiting for the lock at rank 3' 'rank 2 MPI_Win_fence' 'ranks 0,3 MPI_File_close'
  done
  expect_error 'on a window, waiting for rank 0 to call MPI_Win_fence'
}

test_sessions_are_covered() {
  stick 2 stuck session_left
  expect_error 'rank 0 MPI_Recv from rank 1' 'rank 1 exit waiting for the other ranks'
}

test_finalize_completes_no_barrier() {
  stick 4 stuck early_finalize
  expect_error 'ranks 0,2-3 MPI_Barrier on MPI_COMM_WORLD, waiting for rank 1' 'rank 1 MPI_Finalize'
  expect_lines printf\ {0..3}
}

test_a_broadcast_completes_no_barrier() {
  stick 3 stuck different_collectives
  expect_error 'the ranks disagree on collective 1 on MPI_COMM_WORLD' \
    'ranks 1-2 called a barrier' 'rank 0 called a broadcast with root 0'
  expect_none 'a rank went on' <out
}

test_different_roots_are_told() {
  stick 2 stuck different_roots
  expect_error 'the ranks disagree on collective 2 on MPI_COMM_WORLD' \
    'rank 0 called a broadcast with root 1' 'rank 1 called a broadcast with root 0'
}

test_an_orphaned_wait_ends_the_job_while_others_work() {
  local shm
  for shm in on off; do
    TAGLINE_SHM=$shm stick 3 stuck orphaned_wait
    expect_error "$speaker: deadlock: rank 0 can never go on: it waits for rank 1, which is finalizing" \
      'rank 0 MPI_Recv from rank 1, tag 7, on MPI_COMM_WORLD' 'message from rank 1 with tag 8' \
      'rank 1 MPI_Finalize'
  done
  [[ $speaker != mpiexec ]] || expect_error 'rank 2 outside MPI'
  stick 9 stuck orphaned_wildcard
  expect_error 'rank 0 can never go on: it waits for ranks 1-7, which are finalizing'
}

# Those ranks are in the launcher's barrier, and must still reach the ranks below them.
test_a_finalizing_rank_passes_the_search_on() {
  stick 8 stuck last_two_wait
  expect_error "$speaker: deadlock: no rank can go on" 'ranks 0-5 MPI_Finalize' \
    'rank 6 MPI_Recv from rank 7' 'rank 7 MPI_Recv from rank 6'
  expect_lines printf\ {0..7}
}

test_threads_that_cannot_help_do_not_save_a_job() {
  stick 2 stuck idle_threads
  expect_error 'MPI_Recv from any rank, tag 9' 'MPI_Recv from rank 1, tag 0'
  stick 2 stuck funneled_busy_thread
}

test_without_proof_the_job_goes_on() {
  expect_survival 'may be stuck' "${launch[@]}" 2 stuck busy_thread
  expect_error "but its thread 'stuck' may yet call MPI"
  expect_survival 'may be stuck' "${launch[@]}" 2 stuck timer
  expect_error 'but it has a timer running'
}

test_a_warning_leaves_the_job_alive() {
  TAGLINE_ON_DEADLOCK=warn expect_survival 'deadlock: no rank can go on' "${launch[@]}" 2 stuck cycle
}

test_no_open_object_hides_a_deadlock() {
  local kind
  for kind in created dynamic allocated file session port tool collective partitioned handler; do
    stick 2 env OPEN=$kind stuck cycle_beside_object
    expect_error 'no rank can go on' MPI_Recv
  done
  # With the usual delay, the thread that serves windows may become the one that polls.
  TAGLINE_DEADLOCK_MILLISECONDS=1000 stick 2 env OPEN=created stuck cycle_beside_object
}

run_tests

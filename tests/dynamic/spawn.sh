#!/usr/bin/env bash
# Spawning, under mpiexec and from a singleton.
# shellcheck disable=SC2016 source=tests/dynamic/common.sh
source "$(dirname "$0")/common.sh"

host=$(hostname)

test_messages_windows_and_files_span_the_jobs() {
  quietly mpiexec -n 2 spawner work disconnect && expect_lines done{,,,}
  TAGLINE_SHM=off quietly mpiexec -n 2 spawner work free && expect_lines done{,,,}
  quietly spawner work finalize && expect_lines done{,,}
  TAGLINE_LAUNCHER=none TAGLINE_NETWORK=on quietly spawner work disconnect && expect_lines done{,,}
  quietly mpiexec spawner ignored
}

test_each_program_gets_its_arguments_folder_and_variables() {
  mkdir inner
  quietly mpiexec --label -x GIVEN=inherited spawner multiple
  expect_lines "[1:0] 0/3 app 0 on $host in ${PWD##*/} with inherited: <a b=c> <> <%20" "[1:0] >" \
    {"[1:1] 1","[1:2] 2"}"/3 app 2 on $host in inner with x y:"
}

test_a_program_is_found_from_the_parent() {
  mkdir inner
  ln -s "$PROGRAMS/spawner" inner/child
  quietly mpiexec sh -c 'cd inner && spawner attempt ./child 1' && expect_output "in inner"
  quietly spawner attempt child 1 path inner host localhost && expect_output "0/1 app 0"
}

test_jobs_that_never_met_can_talk() {
  quietly spawner grow && expect_lines 0 1 2 3
}

test_threads_spawn_at_the_same_time() {
  quietly mpiexec spawner threads
}

test_a_parent_outlives_children_that_cannot_start() {
  quietly mpiexec -n 2 spawner attempt ./absent 2 && expect_output "cannot run ./absent"
  quietly spawner attempt absent 1 && expect_output "no such program"
  quietly spawner attempt spawner 1 wdir absent && expect_output "cannot work in"
  quietly spawner attempt true 2 && expect_output "(true) exited with status 0 before MPI had"
  quietly spawner attempt spawner 1 env TAGLINE_SHM=perhaps && expect_output TAGLINE_SHM
  quietly spawner attempt spawner 1 host other.invalid && expect_output TAGLINE_NETWORK=on
  printf '%s\n' '#!/bin/sh' '[ "$PMI_RANK" = 2 ] && exit 3' 'exec spawner "$@"' >one_fails
  chmod +x one_fails
  quietly mpiexec spawner attempt ./one_fails 3 && expect_output "rank 2 of spawned job 1"
}

is_gone() { [[ ! -e /proc/$1 ]] || grep -qs '^State:.Z' "/proc/$1/status"; }

test_a_failure_on_either_side_ends_both() {
  local process
  run 137 mpiexec spawner failure child kill
  expect_error "rank 0 of spawned job 1 (spawner) was killed by signal 9"
  run 42 mpiexec spawner failure child abort
  run 143 spawner failure child abort
  expect_error "rank 0 of spawned job 1 (spawner) aborted the job with code 42"
  run 42 spawner failure parent abort
  for process in $(<out); do is_gone "$process"; done
  spawner failure parent kill | timeout 20 cat >out || true
  expect_equal "$(wc -l <out)" 2
  for process in $(<out); do eventually is_gone "$process"; done
}

test_the_universe_is_the_slots_or_the_cpus() {
  quietly mpiexec -usize 7 spawner universe && expect_lines 7
  quietly mpiexec -host localhost:5 -n 1 spawner universe && expect_lines 5
  quietly mpiexec -usize 1 -n 2 spawner universe && expect_lines 2 2
  MPIEXEC_UNIVERSE_SIZE=9 quietly spawner universe && expect_lines 9
  quietly mpiexec -usize 1 spawner universe 2 && expect_lines 1 3 3
  quietly mpiexec spawner universe
  expect_equal "$(spawner universe)" "$(<out)"
}

test_waiting_for_another_job_raises_no_alarm() {
  quietly mpiexec -n 2 spawner slow
  quietly mpiexec -n 2 spawner staggered
  quietly mpiexec spawner outlive
}

test_waiting_for_a_job_that_finalizes_is_a_deadlock() {
  local side call
  for side in child parent; do
    for call in receive barrier; do
      run 123 timeout 60 mpiexec -n 2 spawner orphaned_wait $side $call
      expect_error deadlock
    done
  done
  expect_error "MPI_Barrier on MPI_COMM_PARENT, waiting for another job"
  TAGLINE_SHM=off run 123 timeout 60 mpiexec spawner orphaned_wait child receive
  run 123 timeout 60 spawner orphaned_wait child receive
  expect_error "it waits for another job, which is finalizing"
}

test_a_deadlock_is_proved_once_the_children_have_gone() {
  run 123 mpiexec -n 2 spawner stuck_later
}

test_workers_that_have_gone_leave_no_segment_behind() { quietly mpiexec -n 3 spawner turnover; }

run_tests

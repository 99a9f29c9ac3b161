#!/usr/bin/env bash
# mpiexec with real MPI programs.
# shellcheck disable=SC2016 source=tests/launcher/common.sh
source "$(dirname "$0")/common.sh"

client=$scratch/client
mpicc "$root/tests/launcher/client.c" -o "$client"

test_more_ranks_than_cores_just_run() {
  run 0 mpiexec -n 9 "$client" : -n 7 "$client"
  expect_lines {0..15}" of 16"
}

test_the_first_failure_is_named_and_gives_the_status() {
  run 42 mpiexec -n 3 "$client" abort
  grep -q "rank 1 (client) aborted the job with code 42" err
  run 137 mpiexec -n 3 "$client" crash && expect_message "rank 1 (client) was killed by signal 9"
  run 1 mpiexec -n 3 "$client" leave && expect_message "rank 1 (client) exited with status 0 without"
  run 3 mpiexec -n 3 "$client" fail && expect_message "rank 1 (client) exited with status 3"
  expect_lines {0..2}" of 3"
  run 1 mpiexec -n 2 "$client" : true && expect_message "rank 2 (true) left without calling MPI_Init"
}

test_a_rank_that_cannot_reach_a_dying_one_is_not_blamed() {
  run 137 mpiexec -n 3 "$client" fade && expect_message "rank 1 (client) was killed by signal 9"
}

test_a_script_can_run_one_program_after_another() {
  run 0 mpiexec -n 2 sh -c "$client && $client"
  expect_lines {0,0,1,1}" of 2"
}

test_the_child_of_a_rank_is_no_rank() {
  run 0 mpiexec -n 2 "$client" run "$client && mpiexec -n 3 $client"
  expect_lines "0 of 1" {0,1}" of 2" {0..2}" of 3"
  run 0 mpiexec -n 2 "$client" run "env -u PMI_RANK -u PMI_SIZE $client"
  expect_lines "0 of 1" {0,1}" of 2"
}

interop_mpich_itself_can_use_the_pmi_server() {
  need_program mpicc.mpich
  mpicc.mpich "$root/tests/launcher/client.c" -o on_mpich
  UCX_NET_DEVICES=lo run 0 mpiexec --abi none -n 3 ./on_mpich
  expect_lines {0..2}" of 3"
}

# It closes every descriptor but the standard ones, as Python's subprocess does.
closing='for fd in /proc/$$/fd/*; do ((${fd##*/} < 3)) || eval "exec ${fd##*/}>&-"; done; "$@"'

test_a_wrapper_may_close_all_descriptors() {
  run 0 mpiexec -n 3 bash -c "$closing && \"\$@\"" - "$client"
  expect_lines {0,0,1,1,2,2}" of 3"
  expect_equal "$(<err)" ""
  run 42 mpiexec -n 3 bash -c "$closing" - "$client" abort
  run 0 mpiexec -n 2 bash -c "$closing" - "$client" run "$client"
  expect_lines "0 of 1" {0,1}" of 2"
  TAGLINE_DEADLOCK_MILLISECONDS=20 run 123 mpiexec -n 2 bash -c "$closing" - "$client" stick
}

interop_open_mpi_itself_does_not_run_as_separate_jobs() {
  need_program mpicc.openmpi
  mpicc.openmpi "$root/tests/launcher/client.c" -o on_open_mpi
  run 2 mpiexec --abi none -n 2 ./on_open_mpi && expect_message "Open MPI"
  if mpiexec --abi none -n 2 sh -c ./on_open_mpi >out 2>err; then fail "it ran: $(<out)"; fi
  cp -r "$STAGE/." partial
  rm -r partial/lib/tagline/openmpi
  if partial/bin/mpiexec -n 2 sh -c ./on_open_mpi >out 2>err; then fail "it ran: $(<out)"; fi
}

run_tests

#!/usr/bin/env bash
# What survivors see when a rank dies at a chosen point, and what mpiexec makes of it.
# shellcheck source=tests/faults/common.sh
source "$(dirname "$0")/common.sh"

tolerant=(mpiexec --with-ft ulfm)

# survive RANKS SCENARIO [ARGUMENT]: exactly one rank is killed, over shared memory and over TCP.
survive() {
  local shm
  for shm in on off; do
    rm -f done rested*
    TAGLINE_SHM=$shm run 0 "${tolerant[@]}" -n "$1" deaths "${@:2}"
    expect_message 'was killed by signal 9'
    cat out
  done
}

test_every_call_that_needs_the_dead_fails() {
  local call
  for call in receive wildcard probe iprobe sends synchronous long barrier allreduce ibarrier \
    duplicate group fence lock start get write; do
    survive 3 needs_the_dead $call
  done
}

test_a_message_that_comes_in_part_is_not_received() {
  local bytes
  for bytes in 100 1500 20000 200000 4000000; do
    # UCX is to copy the data itself, and not leave that to the kernel.
    local -x UCX_ZCOPY_THRESH=inf UCX_TCP_PUT_ENABLE=n UCX_RNDV_SCHEME=am
    survive 3 dies_while_sending $bytes
    TAGLINE_PIPES=0 survive 3 dies_while_sending $bytes
  done
}

test_a_rank_dies_holding_the_lock_for_accumulates() {
  run 0 "${tolerant[@]}" -n 3 deaths dies_while_accumulating
}

test_the_last_lines_of_a_killed_rank_are_not_lost() {
  cc -x c -o last_line - <<<$'#include <signal.h>\n#include <stdio.h>\nint main() { puts("farewell"); raise(SIGKILL); }'
  run 137 "${tolerant[@]}" ./last_line && expect_lines farewell
}

test_messages_that_came_whole_are_received() { survive 3 last_words_arrive; }
test_a_cancellation_needs_no_answer() { survive 2 cancelling_needs_no_answer; }
test_wildcards_stay_posted_in_their_order() { survive 3 wildcards_stay_posted; }
test_agreement_fails_until_all_acknowledge() { survive 4 agreement_needs_acknowledgement; }
test_an_intercommunicator_shrinks() { survive 5 intercommunicator_shrinks; }
test_all_threads_see_a_death() { survive 3 threads_all_see_it; }
test_a_later_session_knows_of_a_death() { survive 3 later_session_knows; }

test_revoking_works_in_any_job() {
  local choice shm
  for choice in ulfm no; do
    for shm in on off; do
      TAGLINE_SHM=$shm quietly mpiexec --with-ft $choice -n 3 deaths revocation_ends_everything
      TAGLINE_SHM=$shm quietly mpiexec --with-ft $choice -n 4 deaths revocation_overtakes_making
    done
  done
  quietly "${tolerant[@]}" -n 2 deaths receiver_computes_during_revocation
}

test_spawning_replaces_the_dead() {
  run 0 "${tolerant[@]}" -n 3 deaths spawning_replaces_the_dead
  expect_lines whole whole whole
  expect_equal "$(grep -c 'was killed' err)" 5
}

test_a_deadlock_among_survivors_is_reported() {
  run 123 "${tolerant[@]}" -n 3 deaths survivors_deadlock
  expect_error 'deadlock: no rank can go on' 'rank 1 MPIX_Comm_agree on MPI_COMM_WORLD, waiting for rank 2' \
    'rank 2 MPI_Recv from rank 1, tag 7'
}

test_each_way_to_ask_for_it() {
  local options
  for options in '--with-ft ulfm' '--with-ft mpi' -disable-auto-cleanup '--mca mpi_ft_enable true' \
    '-genv TAGLINE_FAULT_TOLERANCE on'; do
    # shellcheck disable=SC2086
    run 0 mpiexec $options -n 3 deaths ends kill && expect_lines 1 1
  done
  run 0 mpiexec -n 2 deaths ends none && expect_lines 0 0
  run 137 mpiexec -n 3 deaths ends kill
  run 137 mpiexec --with-ft no -n 3 deaths ends kill
}

test_what_cannot_tolerate_deaths_says_so() {
  run 2 mpiexec --with-ft perhaps deaths ends && expect_message 'ulfm or no'
  run 2 "${tolerant[@]}" --check deaths ends && expect_message '--check cannot follow'
  local command
  for command in 'env TAGLINE_FAULT_TOLERANCE=on' 'mpiexec env TAGLINE_FAULT_TOLERANCE=on'; do
    if $command deaths ends >out 2>err; then fail "it ran under: $command"; fi
    expect_error '--with-ft ulfm'
  done
  if UCX_MM_FIFO_SIZE=64 "${tolerant[@]}" deaths ends >out 2>err; then fail 'it ran on another FIFO'; fi
  expect_error 'TAGLINE_SHM=off'
}

test_the_status_is_that_of_the_survivors() {
  run 0 "${tolerant[@]}" -n 3 deaths ends exit && expect_message 'without calling MPI_Finalize'
  run 0 "${tolerant[@]}" -n 3 deaths ends abort_self && expect_lines 1 1
  run 7 "${tolerant[@]}" -n 3 deaths ends abort
  run 137 "${tolerant[@]}" -n 3 deaths ends all && expect_equal "$(wc -l <err)" 3
  run 3 "${tolerant[@]}" -n 2 sh -c 'deaths ends none; exit 3'
  run 101 "${tolerant[@]}" -n 3 deaths ends fatal
  expect_error 'MPI_Barrier: rank 2 of the job has died (MPIX_ERR_PROC_FAILED)'
}

# shellcheck disable=SC2016
test_a_rank_dies_with_its_script() {
  run 0 "${tolerant[@]}" -n 2 deaths ends none : sh -c 'kill -KILL $$' && expect_lines 1 1
  run 0 "${tolerant[@]}" -n 2 deaths ends none : sh -c '(sleep 100; deaths ends none) & kill -KILL $$'
  expect_lines 1 1
}

run_tests

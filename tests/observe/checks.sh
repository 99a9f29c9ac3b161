#!/usr/bin/env bash
# Each finding of --check is made of a faulty program, and not of its corrected twin.
# shellcheck source=tests/observe/common.sh
source "$(dirname "$0")/common.sh"

# finds CASE PATTERN...: the faulty program gets lines like those, and its twin gets none.
finds() {
  local job=(mpiexec --check --timeout 60 -n "${ranks-2}" "$program" "$1") pattern
  run 0 "${job[@]}" && expect_no_error .
  run "${status-122}" "${job[@]}" faulty
  for pattern in "${@:2}"; do expect_error "$pattern"; done
}

test_a_send_and_its_receive_must_have_one_signature() {
  finds signature '^tagline: rank 1: check: a send and its receive have different type signatures$' \
    "^  rank 0  MPI_Send sends 4 MPI_INT with tag 7 +signature \($(site 'send ints')\)$" \
    "^  rank 1  MPI_Recv takes that as 4 MPI_FLOAT +signature \($(site 'take ints')\)$"
  finds mixed_signature 'sends 6 elements of several types, MPI_INT first' 'MPI_DOUBLE first'
  finds pairing 'sends 1 MPI_UNSIGNED' 'takes that as 1 MPI_INT32_T'
  TAGLINE_SHM=off finds pairing 'sends 1 MPI_UNSIGNED'
}

test_the_setting_switches_it_on_and_nothing_else_does() {
  run 0 mpiexec -n 2 "$program" signature faulty && expect_no_error .
  TAGLINE_CHECK=on run 122 mpiexec -n 2 "$program" signature faulty
}

test_named_programs_are_not_accused() {
  local case
  for case in signature buffering changed leaks; do
    TAGLINE_CHECK_IGNORE='libother, checks' run 0 mpiexec --check -n 2 "$program" $case faulty
    expect_no_error .
  done
  TAGLINE_CHECK_IGNORE=libother, run 122 mpiexec --check -n 2 "$program" signature faulty
}

test_a_program_must_not_rely_on_buffering() {
  status=123 TAGLINE_DEADLOCK_MILLISECONDS=100 finds buffering \
    "MPI_Send .*--check lets no send be buffered.*$(site 'send first')"
}

test_nothing_may_be_left_at_the_end() {
  finds unreceived 'a message to rank 1 was never received' \
    "rank 0  MPI_Bsend sends 2 MPI_INT with tag 3 .*$(site 'send in vain')"
  finds uncompleted '1 request never completed' "rank 0  MPI_Isend .*$(site 'never waited for')"
}

test_objects_that_are_never_freed_are_listed_once() {
  status=0 finds leaks "^  rank 0  MPI_Comm_dup made 2 communicators +leaks \($(site duplicate)\)$"
  expect_no_error 'rank 1'
  status=0 finds lone_session 'MPI_Info_create made 1 info'
}

test_collectives_must_agree() {
  local ranks=3
  finds order 'ranks call collectives in different orders on MPI_COMM_WORLD' \
    "rank 2  MPI_Barrier .*$(site 'barrier first')" "rank [01]  MPI_Bcast .*$(site 'broadcast first')"
  finds nonblocking_order 'different orders' MPI_Ibarrier
  finds root 'different roots' 'rank 2  MPI_Reduce has root 1' 'has root 0'
  finds operation 'different operations' 'rank 2  MPI_Allreduce has MPI_MAX' 'has MPI_SUM'
  finds persistent_operation 'rank 2  MPI_Allreduce_init has MPI_MAX'
  finds count 'different counts or type signatures' 'rank 2  MPI_Bcast has 3 MPI_INT' 'has 4 MPI_INT'
  finds block_signature 'rank 2  MPI_Gatherv sends rank 1 3 MPI_FLOAT' 'rank 1  MPI_Gatherv expects 3 MPI_INT'
  finds intercommunicator 'rank 0  MPI_Bcast sends rank 2 2 MPI_INT' 'expects 2 MPI_FLOAT'
}

test_pending_buffers_must_be_left_alone() {
  finds changed 'a buffer was changed or freed while a send from it was pending' \
    "MPI_Isend .*$(site 'send values')" "MPI_Wait .*$(site 'complete values')"
  finds overlapping 'two pending operations receive into the same memory' \
    "$(site 'first column')" "$(site 'second column')"
  finds aliased_exchange 'send and receive buffers overlap' 'MPI_Sendrecv '
  finds aliased_reduction 'send and receive buffers overlap; use MPI_IN_PLACE' MPI_Allreduce
  finds changed_origin 'a buffer was changed' "MPI_Put .*$(site put)"
}

test_a_buffer_must_be_memory_that_the_program_has() {
  finds unmapped 'a buffer is not mapped' "MPI_Bcast .* 16 bytes .*$(site share)"
  finds read_only 'rank 1: check: a buffer is read-only'
  finds static_overrun "a buffer overruns the variable 'few" 'names 16 bytes where there is room for 12'
  finds stack_overrun "a buffer overruns the variable 'local'" 'names 28 bytes where there is room for 24'
  finds heap_overrun 'a buffer overruns its heap block' 'names 36 bytes where there is room for 32'
  run 0 mpiexec --check -n 2 "$program" variables && expect_no_error .
}

test_accesses_in_one_epoch_must_not_conflict() {
  finds two_origins 'two accesses in one epoch conflict at rank 0' \
    "rank 0  MPI_Put writes bytes 0-7 .*$(site put)" "rank 1  MPI_Get reads bytes 4-7 .*$(site get)"
  finds one_origin 'MPI_Put writes bytes 0-7' 'MPI_Put writes bytes 4-11'
}

test_assertions_must_be_true() {
  finds no_put 'a window is written despite MPI_MODE_NOPUT' "$(site open)" "$(site put)"
  finds no_precede 'falsely asserts MPI_MODE_NOPRECEDE' "$(site close)" "$(site put)"
  finds no_succeed 'rank 0  MPI_Win_fence has MPI_MODE_NOSUCCEED' 'rank 1  MPI_Win_fence has neither'
  finds no_store 'falsely asserts MPI_MODE_NOSTORE'
  finds no_check 'a start falsely asserts MPI_MODE_NOCHECK' "rank 1  MPI_Win_start .*$(site start)"
}

test_window_memory_must_last() {
  finds freed_memory "a window's memory has been freed" "$(site 'make window')" "$(site 'free window')"
  finds dead_frame "a window's memory belongs to a function that has returned"
}

test_windows_may_overlap_unless_their_accesses_conflict() {
  run 0 mpiexec --check -n 2 "$program" overlapping_windows
  expect_error 'two windows share memory'
  run 122 mpiexec --check -n 2 "$program" overlapping_windows faulty
  expect_error 'conflict at rank 1, where two windows overlap'
}

test_threads_must_keep_to_the_level() {
  finds funneled 'only the main thread may call MPI' 'asks for MPI_THREAD_FUNNELED' \
    "MPI_Ssend is called by another thread .*$(site 'in thread')"
  finds serialized 'two threads call MPI at once' 'asks for MPI_THREAD_SERIALIZED'
}

run_tests

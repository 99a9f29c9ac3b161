#!/usr/bin/env bash
# What a rank says when an MPI error ends it, or it crashes.
# shellcheck source=tests/observe/common.sh
source "$(dirname "$0")/common.sh"
ulimit -c 0

test_a_fatal_error_gives_the_line_of_the_call() {
  run 6 mpiexec -n 1 "$program" bad_rank
  expect_equal "$(head -n 1 err)" \
    "tagline: rank 0: MPI_Send: destination 5 is outside MPI_COMM_WORLD (ranks 0-0) (MPI_ERR_RANK), in bad_rank ($(site 'bad rank'))"
}

test_a_crash_gives_a_backtrace_and_keeps_its_status() {
  run 139 mpiexec -n 1 "$program" outside
  expect_error '^tagline: rank 0: crashed with SIGSEGV at address 0x[0-9a-f]+$'
  expect_error "^  #0 write_nowhere \($(site 'wild store')\)"
  expect_error "^  #1 outside \($(site 'outer frame')\)"
  expect_error 'killed by signal 11'
}

test_a_crash_in_mpi_names_the_call_and_the_buffer() {
  TAGLINE_WINDOW_THREAD=off run 139 mpiexec -n 2 "$program" short_buffer
  expect_error 'rank 1: crashed with SIGSEGV in MPI_(Wait|Irecv) at address 0x[0-9a-f]+, [0-9]+ bytes into the buffer of 100000 bytes at 0x[0-9a-f]+ that MPI_Irecv was given$'
  expect_error '^  #[0-9]+ short_buffer \(failures.c:[0-9]+\)'
  run 139 mpiexec -n 2 "$program" fast_path
  expect_error 'rank 0: crashed with SIGSEGV in MPI_Send at address .*check the buffers'
  expect_error "fast_path \($(site 'fast path')\)"
}

test_a_full_stack_or_a_broken_heap_does_not_stop_the_report() {
  (ulimit -s 1024 && run 139 mpiexec -n 1 "$program" overflow)
  expect_error 'its stack has overflowed'
  expect_error '^  #9 descend '
  run 134 mpiexec -n 1 "$program" double_free
  expect_error 'crashed with SIGABRT$'
  expect_error "double_free \($(site 'second free')\)"
}

test_threads_that_crash_at_once_give_one_report() {
  run 139 mpiexec -n 1 "$program" threads
  expect_equal "$(grep -c 'crashed with' err) $(grep -c '#0 write_nowhere' err)" "1 1"
}

test_there_is_no_report_where_the_signal_is_not_taglines() {
  run 7 mpiexec -n 1 "$program" outside with_own_handler
  expect_message 'exited with status 7'
  TAGLINE_BACKTRACE=off run 139 mpiexec -n 1 "$program" outside
  expect_message 'killed by signal 11'
  quietly mpiexec -n 1 "$program" forked
}

test_without_mpiexec_a_backtrace_has_addresses() {
  mkdir lib
  cp "$(library_of standard)" lib
  LD_PRELOAD=$PWD/lib/libmpi_abi.so.1 run 139 "$program" outside
  expect_error "^  $program\+0x[0-9a-f]+$"
}

run_tests

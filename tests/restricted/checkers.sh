#!/usr/bin/env bash
# A correct program gets no report from a memory checker, and needs no suppressions.
# shellcheck source=tests/restricted/common.sh
source "$(dirname "$0")/common.sh"
need_program valgrind

# is_clean COMMAND...: over shared memory and over TCP.
is_clean() {
  local shm
  for shm in on off; do
    TAGLINE_SHM=$shm run 0 mpiexec -n 2 "$@"
    expect_equal "$(cat out err)" "2 ranks agree"
  done
}

test_valgrind_is_silent() { is_clean valgrind --quiet --leak-check=full "$client"; }

test_the_address_and_leak_sanitizers_are_silent() {
  mpicc -fsanitize=address "$sources/client.c" -o client
  ASAN_OPTIONS=intercept_tls_get_addr=0 is_clean ./client # scripts/sanitize gives the reason
}

run_tests

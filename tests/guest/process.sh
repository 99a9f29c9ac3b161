#!/usr/bin/env bash
# MPI leaves the state of the program's process as it is.
# shellcheck source=tests/guest/common.sh
source "$(dirname "$0")/common.sh"
[[ -f /usr/share/i18n/locales/de_DE ]] || skip "Debian's locales is not installed; run scripts/setup"

test_another_thread_may_set_a_variable_during_the_start() { passes environment; }
test_signals_stay_the_programs() { passes signals; }
test_no_thread_outlives_mpi() { passes threads; }
test_floating_point_traps_and_flags_stay_the_programs() { passes arithmetic; }
test_descriptors_are_not_inherited_and_spare_the_standard_streams() { passes descriptors; }
test_any_thread_may_use_info_objects() { quietly mpiexec --bind-to none "$program" info_threads; }

test_a_decimal_comma_does_not_change_ucx_settings() {
  localedef -i de_DE -f ISO-8859-1 ./de_DE
  LOCPATH=$PWD UCX_MM_FIFO_RELEASE_FACTOR=0.5 UCX_BCOPY_BW=5800.5MBs passes decimal_comma
}

test_a_call_on_an_object_after_finalize_is_an_error() {
  local kind
  for kind in communicator window; do
    quietly mpiexec -initial-errhandler mpi_errors_return -n 2 "$program" too_late $kind
    if mpiexec -n 2 "$program" too_late $kind 2>err; then fail "it went unnoticed"; fi
    grep -q "called after MPI_Finalize" err || fail "$(<err)"
  done
}

run_tests

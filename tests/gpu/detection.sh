#!/usr/bin/env bash
# Finding the driver, and what the library says of it.
# shellcheck source=tests/launcher/common.sh
source "$(dirname "$0")/../launcher/common.sh"

late=(mpiexec --timeout 60 -n 2 "$PROGRAMS/late_driver" "$PROGRAMS/libcuda.so.1" "$PROGRAMS/libnvidia-ml.so.1")

test_a_driver_that_is_loaded_late_is_noticed() {
  LD_LIBRARY_PATH=$PROGRAMS run 0 "${late[@]}"
  expect_lines "before 1, after 1, got 7" "before 1, after 1, got 7"
}

test_a_driver_that_the_loader_would_not_find_counts_once_it_is_loaded() {
  local installed=0
  ! /sbin/ldconfig -p | grep -q 'libcuda\.so\.1' || installed=1
  LD_LIBRARY_PATH='' run 0 "${late[@]}"
  expect_lines "before $installed, after 1, got 7" "before $installed, after 1, got 7"
}

test_a_library_outside_its_installation_notices_it_too() {
  cp "$STAGE/lib/libmpi_abi.so.1" .
  # AddressSanitizer would not start behind a preloaded library.
  ASAN_OPTIONS=verify_asan_link_order=0:${ASAN_OPTIONS-} LD_LIBRARY_PATH=$PROGRAMS \
    run 0 "${late[@]:0:5}" env LD_PRELOAD="$PWD/libmpi_abi.so.1" "${late[@]:5}"
  expect_lines "before 1, after 1, got 7" "before 1, after 1, got 7"
}

run_tests

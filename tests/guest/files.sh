#!/usr/bin/env bash
# Files on NFS and on a full disk, and the system calls of strided accesses.
# shellcheck source=tests/guest/common.sh
source "$(dirname "$0")/common.sh"

is_local() {
  [[ $(stat --file-system --format %T .) =~ ^(ext|xfs|btrfs|f2fs|tmpfs|overlay) ]] ||
    { skip_case "$PWD is not on a local file system"; return 1; }
}

test_only_on_nfs_is_every_access_locked() {
  PRETEND_NFS=1 quietly mpiexec -n 2 "$program" neighbours data && expect_lines locked locked
  quietly mpiexec -n 2 "$program" neighbours nfs:data && expect_lines locked locked
  quietly mpiexec -n 2 "$program" neighbours data && expect_lines bare bare
}

test_a_failed_write_is_printed_once_unless_the_program_chose_a_handler() {
  local how
  for how in blocking freed; do
    run 0 mpiexec "$program" full_disk $how
    expect_message "cannot write /dev/full: No space left on device"
  done
  quietly mpiexec "$program" full_disk returned
}

test_strided_writes_take_few_calls_and_survive_truncation_and_limits() {
  local mode
  is_local || return 0
  for mode in read-write write-only; do
    quietly mpiexec "$program" strided $mode && expect_lines few
    rm data
  done
  quietly mpiexec prlimit --as=$((1 << 36)) "$program" strided read-write && expect_lines few
  rm data
  cc "$root/tests/restricted/untraced.c" -o untraced
  quietly mpiexec ./untraced "$program" strided read-write && expect_lines few
}

test_cached_pieces_are_read_from_a_mapping_up_to_the_end_of_the_file() {
  is_local || return 0
  quietly mpiexec "$program" strided_read
}

test_a_bus_error_in_the_programs_buffer_goes_to_its_own_handler() {
  is_local || return 0
  quietly mpiexec "$program" strided_from_bad_buffer
}

test_a_strided_write_that_fills_the_disk_is_an_error_and_no_signal() {
  local small=(unshare --map-root-user --mount bash -ec
    'mount -t tmpfs -o size=300k tmpfs small; cd small; exec "$@"' -)
  mkdir small
  "${small[@]}" true 2>refusal || { skip_case "cannot mount a small disk: $(<refusal)" && return; }
  quietly "${small[@]}" mpiexec "$program" strided_on_full_disk
}

run_tests

#!/usr/bin/env bash
# Restrictions that any user can set.
# shellcheck source=tests/restricted/common.sh
source "$(dirname "$0")/common.sh"

test_a_missing_or_very_long_temporary_folder_does_not_matter() {
  local long
  long=$PWD$(printf '/%0200d' {1..15})
  mkdir -p "$long"
  works env TMPDIR="$long"
  works env TMPDIR=/no/such/folder HOME=/no/such/folder
  works env -u TMPDIR -u HOME
}

test_ranks_need_not_look_into_each_other() {
  cc "$sources/untraced.c" -o untraced
  works ./untraced
}

test_a_low_soft_limit_on_descriptors_is_raised() {
  works prlimit --nofile=10:
  TAGLINE_SHM=off works prlimit --nofile=10:
}

test_a_low_hard_limit_on_descriptors_is_named() {
  local limit
  works prlimit --nofile=100
  refuses "raise ulimit -n, which is 40" prlimit --nofile=40 mpiexec -n 16 "$client"
  for limit in 7 8 9 10 11 12; do
    refuses "raise ulimit -n, which is $limit" mpiexec -n 2 prlimit --nofile=$limit "$client"
  done
  TAGLINE_SHM=off refuses "raise ulimit -n, which is 24" \
    mpiexec -n 16 prlimit --nofile=24 "$client"
}

test_a_low_limit_on_memory_is_named() {
  local mebibytes
  works prlimit --as=$((1024 << 20))
  for mebibytes in 12 16 24 32 48 100; do
    refuses "ulimit -v" mpiexec -n 16 prlimit --as=$((mebibytes << 20)) "$client"
  done
}

# UCX would drop the messages for which it has no room.
test_running_out_of_memory_for_unreceived_messages_ends_the_job() {
  run 0 mpiexec -n 2 "$client" hoard
  refuses "raise ulimit -v, which is 153600" \
    mpiexec -n 2 prlimit --as=$((150 << 20)) "$client" hoard
}

test_twenty_jobs_run_at_once() {
  local job jobs=()
  for job in {1..20}; do
    (mkdir "$job" && cd "$job" && works) &
    jobs+=($!)
  done
  for job in "${jobs[@]}"; do wait "$job"; done
}

run_tests

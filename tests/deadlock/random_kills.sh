#!/usr/bin/env bash
# A random rank is killed at a random moment, from before MPI_Init on. The job must fail, and leave
# no process, file or shared segment. Given a count, it must also end within 2 seconds each time.
#
# Usage: random_kills.sh [COUNT [JOBS]]      (default: 8 runs, 2 at a time)
# shellcheck source=tests/deadlock/common.sh
source "$(dirname "$0")/common.sh"
count=${1:-8} jobs=${2:-2} is_timed=$#
unset TAGLINE_DEADLOCK_MILLISECONDS

expect_nothing_left() {
  local process
  while read -r process; do
    [[ ! -e /proc/$process ]] || fail "run $1 left process $process"
  done < <(cat rank.* children)
  awk 'FILENAME != "/proc/sysvipc/shm" { ours[$1]; next } $5 in ours' rank.* /proc/sysvipc/shm |
    expect_none "run $1 left shared segments"
  find temporary -mindepth 1 | expect_none "run $1 left files"
}

kill_one() {
  RANDOM=$1
  local ranks=$((2 + RANDOM % 5)) signals=(KILL TERM SEGV) shm=on status=0 job killed_at took
  local victim=$((RANDOM % ranks)) signal=${signals[RANDOM % 3]}
  local moment=$((RANDOM % 2 ? RANDOM % 40 : RANDOM % 400))
  (($1 % 4 != 0)) || shm=off
  mkdir temporary
  ulimit -c 0
  # shellcheck disable=SC2016
  TAGLINE_SHM=$shm TMPDIR=$PWD/temporary mpiexec -n "$ranks" \
    sh -c 'sleep 100 & echo $! >>children; echo $$ >"rank.$PMI_RANK"; exec stuck churn' 2>err &
  job=$!
  eventually test -s "rank.$victim"
  sleep "$(printf '0.%03d' "$moment")"
  killed_at=${EPOCHREALTIME/./}
  kill -"$signal" "$(<"rank.$victim")"
  wait "$job" || status=$?
  took=$(((${EPOCHREALTIME/./} - killed_at) / 1000))
  ((status == 128 + $(kill -l "$signal"))) || fail "run $1 ended with status $status: $(<err)"
  ((!is_timed || took < 2000)) || fail "run $1 took $took ms to end"
  expect_nothing_left "$1"
  echo "$took" >>"$scratch/times"
}

in_parallel "$jobs" kill_one 1 "$count"
echo "$count runs; the slowest ended $(sort -n "$scratch/times" | tail -1) ms after the kill"

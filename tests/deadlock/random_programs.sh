#!/usr/bin/env bash
# Random message programs end with the verdict that a serial model gives them.
#
# Usage: random_programs.sh [COUNT [JOBS [FIRST_SEED]]]      (default: 36 programs, 4 at a time)
# shellcheck source=tests/deadlock/common.sh
source "$(dirname "$0")/common.sh"
count=${1:-36} jobs=${2:-4} first=${3:-1}

check_seed() {
  local seed=$1 ranks verdict status=0 wanted=0 shm=on
  read -r ranks verdict < <(random_program model "$seed")
  [[ $verdict == finishes ]] || wanted=$stuck_status
  ((seed % 4 != 0)) || shm=off
  TAGLINE_SHM=$shm "${launch[@]}" "$ranks" random_program run "$seed" >out 2>&1 || status=$?
  drop_launchers_noise out
  if [[ ! $status =~ ^($wanted)$ ]] || [[ $verdict == finishes && -s out ]] ||
    [[ $verdict != finishes && $(<out) != *deadlock:* ]]; then
    fail "seed $seed $verdict, but ended with status $status:"$'\n'"$(<out)"
  fi
  echo "$verdict" >>"$scratch/verdicts"
}

in_parallel "$jobs" check_seed "$first" $((first + count - 1))
sort "$scratch/verdicts" | uniq -c

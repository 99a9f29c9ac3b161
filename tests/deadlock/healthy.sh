#!/usr/bin/env bash
# No job that can finish is ended, however stuck it looks.
#
# Usage: healthy.sh [CASE...]      (default: all)
# shellcheck source=tests/deadlock/common.sh
source "$(dirname "$0")/common.sh"

# RANKS SCENARIO, and "doubtful" if a suspicion may be printed.
cases=(
  '3 sleeping' '2 computing' '2 reading' '2 stopped' '2 sent_before_finalize' '2 flood' '3 listener'
  '2 late_thread doubtful' '2 late_thread_sends_to_itself doubtful' '2 late_thread_cancels doubtful'
  '2 semaphores doubtful' '2 shared_semaphore doubtful' '3 delete_callback' '3 sessions'
  '2 session_beside_finalize doubtful' '3 held_lock' '2 locked_file doubtful'
  '2 signal_handler doubtful'
)
(($# == 0)) || cases=("$@")
# Under another launcher the ranks are on their own, as they are without their watch socket.
ways=('TAGLINE_SHM=on' 'TAGLINE_SHM=off' 'TAGLINE_JOB_WATCH=') jobs=4
[[ $speaker == mpiexec ]] || ways=('TAGLINE_SHM=on') jobs=1

check_case() {
  local ranks scenario doubt way=${ways[$1 / ${#cases[@]}]}
  read -r ranks scenario doubt <<<"${cases[$1 % ${#cases[@]}]}"
  echo "$scenario with $way"
  [[ $scenario != stopped ]] || local -x NODES=1 # One rank signals the other.
  run 0 "${launch[@]}" "$ranks" env "$way" healthy "$scenario" < <(sleep 0.4 && echo x)
  drop_launchers_noise err
  [[ ! -s err || ($doubt && $(head -1 err) == *'may be stuck'*) ]] || fail "$scenario: $(<err)"
  matching deadlock err | expect_none "$scenario was called a deadlock"
}

in_parallel $jobs check_case 0 $((${#cases[@]} * ${#ways[@]} - 1))
(($# == 0)) || exit 0

test_many_ranks_share_few_cores() {
  run 0 "${launch[@]}" 64 healthy sleeping
  drop_launchers_noise err
  expect_none 'there was a report' <err
}

test_a_transfer_takes_long() {
  local scenario
  for scenario in huge_transfer huge_channel_transfer; do
    TAGLINE_DEADLOCK_MILLISECONDS=1 TAGLINE_SPIN_MICROSECONDS=0 \
      run 0 "${launch[@]}" 2 healthy $scenario
    drop_launchers_noise err
    expect_none 'there was a report' <err
  done
}

run_tests

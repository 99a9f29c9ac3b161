#!/usr/bin/env bash
# The lives of sessions, each of which needs a job of its own. sessions.c explains the letters.
# shellcheck source=tests/launcher/common.sh
source "$(dirname "$0")/../launcher/common.sh"

program=$scratch/sessions
mpicc -pthread "$root/tests/mpi/sessions.c" -o "$program"

# job STEPS...: one rank for each argument, over shared memory and over TCP.
job() {
  local ranks=() steps shm
  for steps; do ranks+=(: -n 1 "$program" "$steps"); done
  for shm in ${transports-on off}; do
    rm -f signal
    TAGLINE_SHM=$shm UCX_NET_DEVICES=lo run 0 mpiexec "${ranks[@]:1}"
    [[ ! -s err ]] || fail "$* said: $(cat err)"
  done
}

# orders DONE NEXT...: every way to go on, where each of NEXT is a word of steps in a fixed order.
orders() {
  local done=$1 words=("${@:2}") i
  ((${#done} < 6)) || echo "$done"
  for i in "${!words[@]}"; do
    [[ -z ${words[i]} ]] ||
      orders "$done${words[i]:0:1}" "${words[@]:0:i}" "${words[i]:1}" "${words[@]:i+1}"
  done
}

test_two_libraries_start_and_stop_in_every_order() {
  local steps=AaBbABabABbaBbAaBAbaBAab
  job $steps $steps $steps
  run 0 "$program" $steps
}

test_and_also_around_the_world_model() {
  local steps count=0
  # The libraries are alike, so A may start first.
  for steps in $(orders "" Aa Bb Ww | grep 'A.*B'); do
    transports=on job "$steps" "$steps"
    count=$((count + 1))
  done
  ((count == 45))
  job AWwBab AWwBab AWwBab
}

test_threads_use_sessions_of_their_own() {
  job T T T
  job WSTsw WSTsw
}

test_a_session_describes_itself_before_and_after_the_world_model() {
  job ttWtwt ttWtwt
}

test_opening_and_closing_wait_for_no_other_process() {
  job 'SsSs!Aa' '?Aa'
  job 'Ss!x' '?Ss'
}

test_other_processes_need_not_use_mpi() {
  job Ss ''
  job WwSs Ww
  job SWws Ww
}

test_a_process_that_never_starts_mpi_is_missed_when_it_is_needed() {
  run 1 mpiexec -n 1 "$program" W : -n 1 true
  ! mpiexec -n 1 "$program" A : -n 1 true 2>err || fail "the job succeeded"
  grep -q "no address for rank 1" err
}

test_closing_finishes_the_sends_that_the_program_cannot_wait_for() {
  job 'Af?' 'Af!'
  job 'Au?' 'Au!'
  job WwAf WwAf
}

test_closing_does_not_wait_for_the_sends_of_another_session() {
  job ABpaqb ABpaqb
}

run_tests

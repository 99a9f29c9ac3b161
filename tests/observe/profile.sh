#!/usr/bin/env bash
# mpiexec --profile and --trace, on programs with known traffic and known delays.
# shellcheck source=tests/observe/common.sh
source "$(dirname "$0")/common.sh"

expect_of() { python3 "$root/tests/observe/expectations.py" "$@"; }

test_counts_are_exact_and_each_arrow_joins_a_send_to_its_receive() {
  run 0 mpiexec -n 4 --profile=profile.json --trace trace.json "$program" traffic halo
  expect_of traffic profile.json
  expect_of trace trace.json
}

test_agents_bring_the_records_of_their_hosts() {
  run 0 mpiexec -launcher fork --host one:2,two:2 --profile=profile.json "$program" traffic halo
  expect_of traffic profile.json
}

test_the_late_rank_is_blamed() {
  run 0 mpiexec -n 4 --profile=profile.json "$program" delays
  expect_of delays profile.json
  expect_error '^mpiexec: profile: 4 ranks ran .* of it in MPI'
  expect_error " 12  MPI_Allreduce in delays \($(site allreduce)\)$"
  expect_error "^  ranks 0-2 wait [0-9.]+ m?s in MPI_Allreduce \($(site allreduce)\) for rank 3$"
  (($(wc -l <err) <= 15)) || fail "the summary is too long: $(<err)"
}

test_blame_passes_through_the_ranks_that_forward_a_collective() {
  TAGLINE_SHM=off run 0 mpiexec -n 7 --profile=profile.json "$program" delays
  expect_of delays profile.json
}

test_threads_sessions_and_spawned_jobs_are_counted() {
  run 0 mpiexec -n 2 --profile=profile.json --trace trace.json "$program" threads
  expect_of calls profile.json MPI_Sendrecv_replace 3000
  expect_of short_trace trace.json 9100
  run 0 mpiexec -n 2 --profile=profile.json "$program" session
  expect_of calls profile.json MPI_Barrier 14
  run 0 mpiexec -n 1 --profile=profile.json "$program" spawn "$program"
  expect_of spawn profile.json
}

test_a_job_that_does_not_finish_gives_what_it_has() {
  run 5 mpiexec -n 2 --profile=abort.json "$program" ending abort
  expect_of ending abort.json 0
  run 137 mpiexec -launcher fork --host one,two --profile=kill.json "$program" ending kill
  expect_of ending kill.json 0
  TAGLINE_DEADLOCK_MILLISECONDS=50 run 123 mpiexec -n 2 --profile=stuck.json "$program" ending stuck
  expect_of ending stuck.json 0 1

  mpiexec -n 2 --profile=interrupt.json "$program" ending compute 2>err &
  eventually test -e computing
  kill -TERM $!
  run 143 wait $!
  expect_of ending interrupt.json 0
  run 124 mpiexec -n 1 --timeout 1 --profile=timeout.json sh -c '"$0" session; sleep 60' "$program"
  expect_of calls timeout.json MPI_Barrier 7
}

# mpiexec knows nothing of a variable that env sets, and so stands in for another launcher.
test_ranks_write_the_files_if_the_launcher_does_not() {
  local launch=(mpiexec -n 2 env TAGLINE_PROFILE=profile.json "$program")
  run 0 mpiexec -n 4 env TAGLINE_{PROFILE=profile,TRACE=trace}.json "$program" traffic halo
  expect_error '^tagline: rank 0: profile: 4 ranks'
  expect_of traffic profile.json
  expect_of trace trace.json
  run 5 "${launch[@]}" ending abort
  expect_of ending profile.json 0
  run 0 "${launch[@]}" session
  expect_of calls profile.json MPI_Barrier 14
  TAGLINE_PROFILE=alone.json run 0 "$program" spawn "$program"
  expect_of calls alone.json MPI_Send 1
}

# interrupt SIGNAL LAUNCHER...: sends the launcher a signal while a rank computes.
interrupt() {
  rm -f computing
  # A shell would have a background job ignore SIGINT.
  env --default-signal=INT "${@:2}" "$program" ending compute >out 2>err &
  eventually test -e computing
  kill "-$1" $!
  wait $! || true
  expect_of ending profile.json 0
  expect_equal "$(grep -c 'the profile is in' err)" 1
}

test_ranks_write_the_files_if_a_signal_ends_them() {
  local launch=(mpiexec -n 2 env TAGLINE_PROFILE=profile.json) signal
  for signal in TERM INT; do
    echo old >profile.json
    interrupt $signal "${launch[@]}"
  done
  rm profile.json
  run 139 "${launch[@]}" "$program" ending crash
  expect_of ending profile.json 0
}

test_a_signal_that_the_program_ignores_does_not_end_its_profile() {
  (trap '' TERM && TAGLINE_PROFILE=profile.json exec "$program" terminated) 2>err
  expect_of calls profile.json MPI_Barrier 1
  TAGLINE_PROFILE=profile.json run 143 "$program" terminated
  expect_error 'rank 0 did not finish'
}

interop_hydra_leaves_a_profile_of_a_job_that_is_interrupted() {
  need_program mpiexec.hydra
  TAGLINE_PROFILE=profile.json interrupt INT mpiexec.hydra -n 2
}

interop_hydra_gives_the_same_profile() {
  need_program mpiexec.hydra
  TAGLINE_PROFILE=profile.json run 0 mpiexec.hydra -n 4 "$program" traffic halo
  expect_of traffic profile.json
  TAGLINE_PROFILE=profile.json run 0 mpiexec.hydra -n 4 "$program" delays
  expect_of delays profile.json
  TAGLINE_PROFILE=stuck.json TAGLINE_DEADLOCK_MILLISECONDS=50 run 123 \
    mpiexec.hydra -n 2 "$program" ending stuck
  expect_of ending stuck.json 0 1
}

test_the_trace_stops_at_its_limit_and_the_profile_goes_on() {
  TAGLINE_TRACE_EVENTS=1k run 0 mpiexec -n 4 --profile=profile.json --trace trace.json \
    "$program" traffic halo
  expect_error 'it ends early, see TAGLINE_TRACE_EVENTS'
  expect_of short_trace trace.json 1024
  expect_of traffic profile.json
}

test_a_file_that_cannot_be_written_is_refused_before_the_job_starts() {
  run 2 mpiexec --profile=missing/profile.html touch started
  expect_message "cannot write the profile to $PWD/missing/profile.html: No such file or directory"
  run 2 mpiexec --trace . touch started && expect_message 'Is a directory'
  run 2 mpiexec --trace "$program" touch started && expect_message 'it is a program'
  run 2 mpiexec -trace -n 2 touch started && expect_message 'the name of a file'
  run 2 mpiexec --trace same --profile=./same touch started && expect_message 'cannot both go to'
  TAGLINE_PROFILE=missing/profile.html run 1 "$program" traffic halo
  expect_message 'cannot write the profile'
  expect_equal "$(ls)" $'err\nout'
}

test_an_old_profile_outlasts_a_job_that_gives_none_and_a_full_disk_is_an_error() {
  echo old >tagline-profile.html
  run 0 mpiexec --profile true && expect_message 'there is no profile'
  expect_equal "$(<tagline-profile.html)" old
  run 1 mpiexec --profile=/dev/full "$program" session
  expect_error 'cannot write the profile to /dev/full: No space left on device'
}

test_names_stay_text() {
  run 0 mpiexec -n 2 --profile "$program" traffic $'</script><b>"\\\e[2J\xff\xc3\xa9'
  expect_no_error $'\e'
  grep -qF '"\u003c/script>\u003cb>\u0022\u005c\u001b[2J\ufffd'$'\xc3\xa9"' tagline-profile.html ||
    fail "the window's name is not escaped"
}

run_tests

#!/usr/bin/env bash
# Standard input, output and error.
# shellcheck disable=SC2016 source=tests/launcher/common.sh
source "$(dirname "$0")/common.sh"

test_input_reaches_one_rank_unchanged() {
  head -c 8000000 /dev/urandom >data
  mpiexec -n 3 cat < <(cat data) | cmp - data
  run 0 mpiexec -l -n 3 --stdin 2 cat <<<hello && expect_lines "[2] hello"
  run 0 mpiexec --stdin none cat <<<hello && expect_lines ""
}

test_input_reaches_several_ranks_each_at_its_own_pace() {
  head -c 8000000 /dev/urandom >data
  run 0 mpiexec -n 3 --stdin all cksum <data && expect_lines "$(cksum <data)"{,,}
  run 0 mpiexec -l -launcher fork --host a:2,b:2 -s 1-2 cat <<<hello && expect_lines "["{1,2}"] hello"
  mkfifo first_done
  run 0 mpiexec --stdin all sh -c 'cksum; : >first_done' : sh -c ': <first_done; cksum' <data
  expect_lines "$(cksum <data)"{,}
}

test_ranks_that_stop_reading_do_not_hold_up_the_others() {
  run 0 mpiexec -launcher fork --host a:2,b --stdin all wc -c : -n 2 true < <(head -c 70M /dev/zero)
  expect_lines $((70 << 20))
}

test_each_rank_can_have_its_own_files() {
  local report='echo "out $PMI_RANK"; echo "err $PMI_RANK" >&2'
  echo old >all.err
  quietly mpiexec -n 2 -outfile-pattern 'new/%r.%%' -errfile-pattern all.err sh -c "$report"
  expect_equal "$(cat out new/0.% new/1.% && sort all.err)" $'out 0\nout 1\nerr 0\nerr 1'
  run 0 mpiexec -n 11 --output-filename '100%r' sh -c "$report" && expect_lines "out "{0..10}
  expect_equal "$(cat 100%r/1/rank.07/std{out,err})" $'out 7\nerr 7'
  quietly mpiexec --output tag,merge-stderr-to-stdout,file=log:nocopy sh -c "$report"
  expect_equal "$(sort out log.1.0.out)" $'[0] err 0\n[0] out 0'
  run 1 mpiexec -outfile-pattern all.err/x touch started && expect_message "output to all.err/x"
  [[ ! -e started ]] || fail "a rank ran with nowhere to write"
  run 1 mpiexec -outfile-pattern /dev/full echo result && expect_message "No space left"
}

test_lines_can_start_with_the_time_or_a_pattern() {
  run 0 mpiexec --timestamp-output -l echo hello
  grep -qxE '\[[0-9]{4}(-[0-9]{2}){2} [0-9:]{8}\] \[0\] hello' out
  run 0 mpiexec -launcher fork --host a,b -prepend-pattern '%h/%p/%g/%r: ' echo hello
  expect_lines {a/0/0/0,b/1/0/1}": hello"
}

test_lines_stay_whole_for_a_slow_reader() {
  mpiexec -n 4 awk 'BEGIN { for (i = 0; i < 30000; ++i) printf "%s %050d\n", ENVIRON["PMI_RANK"], i }' |
    { sleep 0.5 && cat; } >out
  expect_equal "$(awk 'NF == 2 && $2 == next_of[$1]++ { ++good } END { print good, NR }' out)" \
    "120000 120000"
}

test_streams_stay_apart_and_are_labelled() {
  run 0 mpiexec -n 2 --tag-output sh -c 'echo one; echo; echo two >&2; printf unfinished'
  expect_lines "["{0,1}"] "{one,,unfinished}
  expect_equal "$(sort err)" $'[0] two\n[1] two'
}

test_a_prompt_shows_before_its_answer() {
  mkfifo answer
  mpiexec -l sh -c 'printf "name? "; read name <answer; echo "$name"' : true >out &
  eventually grep -q 'name?' out
  echo Ada >answer
  wait $!
  expect_lines "[0] name? Ada"
}

test_last_words_come_before_the_verdict() {
  run 3 bash -c 'mpiexec sh -c "printf sorry >&2; exit 3" : sleep 100 2>&1'
  expect_equal "$(<out)" $'sorry\nmpiexec: rank 0 (sh) exited with status 3'
}

test_ranks_write_to_a_terminal_if_mpiexec_does() {
  local report='if [ -t 1 ]; then echo terminal; else echo pipe; fi'
  run 0 mpiexec sh -c "$report" && expect_lines pipe
  run 0 script -qec "mpiexec -n 2 sh -c '$report'" /dev/null </dev/null
  expect_lines $'terminal\r' $'terminal\r'
}

test_a_full_disk_is_a_failure() {
  run 1 bash -c 'mpiexec echo result >/dev/full'
  expect_message "No space left"
}

run_tests

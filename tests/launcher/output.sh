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

#!/usr/bin/env bash
# The table in docs/options.md is true, and leaves out nothing that the other launchers list.
# shellcheck disable=SC2016 source=tests/launcher/common.sh
source "$(dirname "$0")/common.sh"

# options_under HEADING: those in the first column of that section's table, without dashes.
options_under() {
  awk -F'|' -v heading="## $1" '/^## / { is_in = index($0, heading) == 1 } is_in { print $2 }' \
    "$root/docs/options.md" | grep -oP '`--?\K[\w-]+'
}

test_refused_options_say_why() {
  local option
  for option in $(options_under Refused); do
    run 2 mpiexec "--$option" 1 true && expect_message "--$option is not supported: "
  done
  [[ -n ${option-} ]]
}

test_accepted_options_change_nothing() {
  local option value
  for option in $(options_under Accepted); do
    value=()
    if grep -qP "\`--?$option\`(, \`[^\`]*\`)* [A-Za-z]" "$root/docs/options.md"; then value=(none); fi
    quietly mpiexec "--$option" "${value[@]}" echo ran && expect_lines ran
  done
  [[ -n ${option-} ]]
}

# What each does is tested elsewhere.
test_honoured_options_are_known() {
  local option
  for option in $(options_under Honoured); do
    mpiexec "--$option" >out 2>err || grep -qE 'needs a value|no program to run' err ||
      fail "--$option: $(<err)"
  done
  [[ -n ${option-} ]]
}

# Its input is options, with their dashes.
expect_all_in_table() {
  sed 's/^-*//' | sort -u >theirs
  (($(wc -l <theirs) > 20)) || fail "too few options were found: $(<theirs)"
  options_under '' | sort -u | comm -13 - theirs | expect_none "options that the table lacks"
}

interop_the_table_has_the_options_of_open_mpi_4() {
  need_program mpiexec.openmpi
  timeout 60 mpiexec.openmpi --allow-run-as-root --help all | grep -oP '^ {0,3}-[-\w|]+' | tr -d ' ' | tr '|' '\n' |
    expect_all_in_table
}

interop_the_table_has_the_options_of_open_mpi_5() {
  need_conda openmpi5
  sed -n '/^\[usage\]/,/^\[[a-z]/p' "$(conda_prefix openmpi5)/share/prte/help-prterun.txt" |
    grep -oP '^\| "\K--?[\w-]*\w(?=[" ])' | expect_all_in_table
}

interop_the_table_has_the_options_of_hydra_and_intel_mpi() {
  local peer
  for peer in mpich5 intel; do
    need_conda $peer
    timeout 60 "$(conda_prefix $peer)/bin/mpiexec.hydra" -help | grep -oP '^ +\K-[-\w/]+' |
      tr / '\n' | expect_all_in_table
  done
}

run_tests

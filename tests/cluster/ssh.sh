#!/usr/bin/env bash
# Jobs across hosts that go well.
# shellcheck disable=SC2016 source=tests/cluster/common.sh
source "$(dirname "$0")/common.sh"

test_ranks_go_where_the_options_say() {
  printf '%s\r\n' '# two each' node1 NODE1 'node2 slots=2' node3:2 >hosts
  run 0 mpiexec --hostfile hosts "$client" && expect_two_on_each_node
  expect_equal "$(<err)" ""
  run 0 mpiexec --hostfile hosts --map-by cyclic "$client" && expect_hosts node{1,2,3,1,2,3}
  run 0 mpiexec --host localhost,root@node3 -ppn 2 "$client" && expect_hosts login login node3 node3
  run 0 mpiexec -host node2 "$client" : -n 2 -host node1 "$client" && expect_hosts node{2,1,1}
  no_job_is_left
}

test_a_host_uses_shared_memory_within_itself() {
  expect_shared_memory mpiexec --host "$three_hosts"
  TAGLINE_SHM=off run 0 mpiexec --host "$three_hosts" "$client" pairs && expect_two_on_each_node
}

test_a_layout_too_irregular_for_pmi_is_found_by_the_ranks() {
  local command=() hosts=() turn
  for turn in {1..135}; do
    hosts+=("node$((turn == 135 ? 2 : turn <= 3 ? turn : turn % 2 * 2 + 1))")
    command+=(: -host "${hosts[-1]}" "$client")
  done
  run 0 mpiexec --timeout 120 "${command[@]:1}"
  expect_hosts "${hosts[@]}"
}

test_arguments_environment_and_directory_arrive_as_they_are() {
  local odd=$' a  "b" \'c\' $HOME `d` \\ * ; !e\nf'
  mkdir "$odd"
  cd "$odd"
  umask 027
  ODD=$odd HOSTNAME=login run 0 mpiexec --host node1 -x GIVEN="$odd" \
    sh -c 'printf "<%s>" "$@" "$ODD" "$GIVEN" "${PWD##*/}" "${HOSTNAME-}" $(umask)' sh "$odd" ""
  expect_equal "$(<out)" "<$odd><><$odd><$odd><$odd><><0027>"
}

test_tagline_may_be_installed_under_any_name() {
  local prefix=$PWD/$'it\'s $here! \\ "too"'
  mkdir -p "$prefix/bin"
  cp "$STAGE/bin/mpiexec" "$prefix/bin"
  run 0 "$prefix/bin/mpiexec" --abi none --host node1 hostname && expect_lines node1
}

test_input_and_output_are_exact() {
  head -c 20M /dev/urandom >bytes
  run 0 mpiexec --host node1 cat <bytes && cmp bytes out
  # shellcheck disable=SC2002
  cat bytes | mpiexec --host node1,node2 --stdin 1 cat | (sleep 0.3 && cmp bytes -)
  run 0 mpiexec --host localhost,node1 sh -c '[ $PMI_RANK = 1 ] || [ /dev/stdin -ef bytes ]' <bytes
  run 0 mpiexec --host node1 head -n 1 < <(yes) && expect_lines y
  run 0 mpiexec --host node1,node2 --label sh -c 'hostname; echo wrong >&2'
  expect_lines "[0] node1" "[1] node2"
  expect_equal "$(sort err)" $'[0] wrong\n[1] wrong'
}

test_lines_of_different_hosts_stay_whole() {
  run 0 mpiexec --host "$three_hosts" sh -c 'yes "a line from rank $PMI_RANK" | head -n 50000'
  expect_equal "$(sort out | uniq -c)" "$(printf '  50000 a line from rank %s\n' {0..5})"
}

test_a_login_script_may_print() {
  echo 'echo Welcome; printf "no end of line"' >"$TESTBED/home/.bashrc"
  run 0 mpiexec --host node1,node2 "$client"
  rm "$TESTBED/home/.bashrc"
  expect_hosts node1 node2
}

test_ssh_can_be_replaced() {
  printf '%s\n' '#!/bin/sh' 'echo "$1 $2" >>calls' 'shift' 'exec ssh "$@"' >reach
  chmod +x reach
  run 0 mpiexec --ssh "./reach first" --host node1 hostname && expect_lines node1
  TAGLINE_SSH="./reach second" run 0 mpiexec --host node2,localhost true
  expect_equal "$(<calls)" $'first node1\nsecond node2'
}

test_signals_are_passed_on() {
  start mpiexec --host node2 bash -c 'trap "echo got it; exit" USR2; touch going
    while :; do sleep 0.05 & wait; done'
  kill -USR2 "$job"
  expect_end 0
  expect_lines "got it"
}

test_a_deadlock_across_hosts_is_reported() {
  TAGLINE_DEADLOCK_MILLISECONDS=100 run 123 mpiexec --host "$three_hosts" "$client" deadlock 3
  expect_error "deadlock"
  grep -qE '^ +rank 3 +MPI_Sendrecv .*from rank 0' err || fail "rank 3 is not shown in: $(<err)"
}

# The search then runs all through MPI_Finalize, and reaches for ranks that are about to exit.
test_the_search_for_deadlocks_lets_a_job_end() {
  local turn
  for turn in {1..5}; do
    TAGLINE_DEADLOCK_MILLISECONDS=1 run 0 mpiexec --host node1,node2,node3 --map-by cyclic -n 30 "$client"
    expect_equal "$(<err)" ""
  done
}

test_the_time_limit_finds_a_rank_on_another_host() {
  run 124 mpiexec --timeout 3 --host node1,node2 "$client" wait 1
  grep -qE '^ +rank 1 +outside MPI +(act|main) \(client\)' err || fail "rank 1 is not shown in: $(<err)"
}

test_a_quiet_job_outlasts_the_host_timeout() {
  run 0 mpiexec --host node1,localhost --host-timeout 2 sleep 3
}

run_tests

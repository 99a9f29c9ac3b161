#!/usr/bin/env bash
# How jobs across hosts end badly: the status, the host's name, and that no process is left.
# shellcheck disable=SC2016 source=tests/cluster/common.sh
source "$(dirname "$0")/common.sh"

job_on_three_hosts=(mpiexec --host "$three_hosts" --host-timeout 2 --grace 0.1 "$client")

test_a_failing_rank_is_named_with_its_host() {
  run 42 "${job_on_three_hosts[@]}" abort 3
  expect_error "rank 3 (client on node2) aborted the job with code 42"
  run 137 "${job_on_three_hosts[@]}" crash 5
  expect_error "rank 5 (client on node3) was killed by signal 9"
  no_job_is_left
}

test_what_a_host_lacks_is_named() {
  run 127 mpiexec --host node1 ./missing && expect_message "host node1: cannot run ./missing"
  local here=$PWD
  mkdir /run/only-on-login
  cd /run/only-on-login
  run 2 mpiexec --host node1 true && expect_message "host node1: cannot work in /run/only-on-login"
  run 0 mpiexec --host node1 -wdir "$here" pwd && expect_lines "$here"
  cp "$STAGE/bin/mpiexec" .
  run 1 ./mpiexec --host node1 true && expect_error "must be installed in the same place"
}

test_an_ssh_that_fails_is_named() {
  run 1 mpiexec --host node1,nowhere "$client"
  expect_error "host nowhere: ssh: Could not resolve hostname"
  expect_error "cannot start on host nowhere (rank 1): ssh exited with status 255"
  run 1 mpiexec --host nobody@node2 true && expect_error "Permission denied"
  run 1 mpiexec --ssh ./missing --host node1 true && expect_message "cannot run ./missing"
  no_job_is_left
}

test_whatever_answers_in_place_of_an_agent_is_refused() {
  answer() {
    printf '%s\n' '#!/bin/sh' "$1" 'exec sleep 100' >mock
    chmod +x mock
    run 1 mpiexec --ssh ./mock --host-timeout 1 --host node1 true && expect_error "$2"
  }
  answer 'echo Password:' "cannot start on host node1 (rank 0): no answer for 1 s"
  expect_error "host node1: Password:"
  answer 'echo tagline-agent version 0.0' "it has Tagline 0.0"
  answer "echo tagline-agent version $(mpiexec -V | cut -d' ' -f3); echo words" "garbled"
}

test_signals_leave_nothing() {
  local signal
  for signal in INT KILL; do
    start "${job_on_three_hosts[@]}" loop
    kill -"$signal" "$job"
    expect_end $((128 + $(kill -l "$signal")))
    eventually no_job_is_left
  done
}

test_killing_an_agent_ends_the_job() {
  local name
  for name in mpiexec tagline-keeper; do
    start "${job_on_three_hosts[@]}" wait
    on node2 sh -c 'kill -KILL $(pgrep -x "$0")' "$name"
    expect_end 1
    expect_error "lost host node2 (ranks 2-3)"
    eventually no_job_is_left
  done
}

test_cutting_a_link_ends_the_job_on_both_sides() {
  start "${job_on_three_hosts[@]}" loop
  ip link set to-node2 down
  expect_end 1
  expect_error "lost host node2 (ranks 2-3): no answer for 2 s"
  eventually no_job_is_left
  run 1 "${job_on_three_hosts[@]}" && expect_error "cannot start on host node2 (ranks 2-3)"
  ip link set to-node2 up
  ip neighbour flush all
}

# Both nodes still reach login, so only the ranks can notice.
test_cutting_only_the_ranks_apart_ends_the_job() {
  local node
  isolate() { for node in node1 node2; do bridge link set dev "to-$node" isolated "$1"; done; }
  for node in node1 node2; do on "$node" sysctl --quiet net.ipv4.tcp_retries2=2; done
  UCX_TCP_KEEPIDLE=1s UCX_TCP_KEEPINTVL=1s UCX_TCP_KEEPCNT=2 \
    start mpiexec --host node1,node2 "$client" loop
  isolate on
  expect_end 1
  grep -qE 'lost the connection from (node1 to rank 1 on node2|node2 to rank 0 on node1)' err ||
    fail "no host is named in: $(<err)"

  for node in node1 node2; do on "$node" ip neighbour flush all; done
  if mpiexec --host node1,node2 "$client" >out 2>err; then fail "it ran"; fi
  grep -qE 'rank (1 on node2|0 on node1)' err || fail "no host is named in: $(<err)"
  isolate off
  for node in node1 node2; do on "$node" sysctl --quiet net.ipv4.tcp_retries2=15; done
}

# The node does not come back, so the name of this test must sort last.
test_with_a_host_killed_the_job_ends() {
  start "${job_on_three_hosts[@]}" loop
  kill -KILL "$(<"$TESTBED/node3.pid")"
  expect_end 1
  expect_error "lost host node3 (ranks 4-5)"
  eventually no_job_is_left
}

run_tests

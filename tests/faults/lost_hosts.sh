#!/usr/bin/env bash
# A job that tolerates deaths goes on without a host that is cut off or dies, and without a rank of one.
[[ -v TESTBED ]] || exec "$(dirname "$0")/../cluster/testbed" "$0" "$@"
# shellcheck source=tests/faults/common.sh
source "$(dirname "$0")/common.sh"

job=(mpiexec --with-ft ulfm --host-timeout 2 --host node1:2,node2:2,node3:2)
on() { nsenter --all --target "$(<"$TESTBED/$1.pid")" "${@:2}"; }
no_job_is_left() { ! grep -qsxE 'chaos|mpiexec|tagline-keeper|ssh' /proc/[0-9]*/comm; }

# lose SEED HOST COMMAND...: the command takes the host's two ranks away in the midst of their traffic.
lose() {
  rm -f going
  "${job[@]}" "$PROGRAMS/chaos" "$1" 2 wait >out 2>err &
  eventually test -e going
  "${@:3}"
  wait $! || fail "status $?: $(<err)"
  expect_survivors 4
  expect_equal "$(grep -c "lost host $2 " err)" 1
  eventually no_job_is_left
}

test_ranks_die_on_several_hosts() {
  local seed
  for seed in {1..6}; do
    run 0 "${job[@]}" "$PROGRAMS/chaos" "$seed" $((1 + seed % 3))
    expect_survivors $((5 - seed % 3))
  done
}

test_a_host_is_cut_off() {
  local node
  for node in node1 node2; do
    lose "${node#node}" $node ip link set "to-$node" down
    ip link set "to-$node" up
    ip neighbour flush all
    for node in node{1,2,3}; do on "$node" ip neighbour flush all; done
  done
}

test_an_agent_is_killed() {
  # shellcheck disable=SC2016
  lose 3 node2 on node2 sh -c 'kill -KILL $(pgrep -x tagline-keeper)'
}

test_replacements_avoid_a_lost_host() {
  "${job[@]}" "$PROGRAMS/deaths" replace_lost_host >out 2>err &
  eventually test -e going
  # shellcheck disable=SC2016
  on node1 sh -c 'kill -KILL $(pgrep -x tagline-keeper)'
  wait $! || fail "status $?: $(<err)"
  expect_equal "$(sort -u out | tr '\n' ' ')" 'node2 node3 '
  expect_equal "$(wc -l <out)" 6
}

# The node does not come back, so the name of this test must sort last.
test_with_a_host_killed_the_job_goes_on() { lose 4 node3 kill -KILL "$(<"$TESTBED/node3.pid")"; }

run_tests

#!/usr/bin/env bash
# Who can connect to a rank.
# shellcheck source=tests/cluster/common.sh
source "$(dirname "$0")/common.sh"

# The addresses at which the client's ranks listen on a node.
listeners_on() { on "$1" ss --no-header --listening --tcp --numeric --processes | awk '/"client"/ { print $4 }'; }

# connects FROM ADDRESS:PORT
connects() { on "$1" timeout 1 bash -c ": </dev/tcp/${2%:*}/${2##*:}" 2>/dev/null; }

end_job() {
  kill -TERM "$job"
  expect_end 143
}

test_only_the_hosts_of_the_job_get_through() {
  local listeners listener
  start env -u UCX_NET_DEVICES mpiexec --host node1,node2 "$client" loop
  listeners=$(listeners_on node1)
  for listener in ${listeners:?}; do
    ! connects node3 "$listener" || fail "a host outside the job reached $listener"
    connects node2 "$listener" || fail "a host of the job did not reach $listener"
  done
  end_job
}

test_the_filter_can_be_switched_off() {
  TAGLINE_TCP_FILTER=off start mpiexec --host node1,node2 "$client" loop
  connects node3 "$(listeners_on node1)"
  end_job
}

test_a_job_on_one_host_listens_only_on_loopback() {
  local listeners
  start env -u UCX_NET_DEVICES mpiexec --host node1:2 -x UCX_TLS=tcp,self "$client" loop
  listeners=$(listeners_on node1)
  matching -v '^127\.0\.0\.1:' <<<"${listeners:?}" | expect_none "other addresses"
  end_job
}

test_a_spawned_job_gets_through_from_another_host() {
  CHILD=node3:2 run 0 mpiexec --host node1:2,node2:2 "$client" spawn
  expect_lines {0,1}" of 4 on node1" {2,3}" of 4 on node2" {0,1}" of 2 on node3"
}

test_containers_on_several_hosts_reach_each_other() {
  run 0 mpiexec --host "$three_hosts" unshare --ipc "$client" pairs && expect_two_on_each_node
}

run_tests

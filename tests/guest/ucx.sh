#!/usr/bin/env bash
# UCX's settings, its other users, and its failures.
# shellcheck source=tests/guest/common.sh
source "$(dirname "$0")/common.sh"
# The program opens the same UCX as Tagline does.
ucx=$(TAGLINE_VERBOSE=on mpiexec -n 2 "$program" plain 2>&1 | grep -oP '\(\K/.*(?=/libucp)' | uniq)
[[ $ucx == /lib/* || $ucx == /usr/lib/* ]] || export LD_LIBRARY_PATH=$ucx

expect_transports() {
  TAGLINE_VERBOSE=on UCX_LOG_LEVEL=info run 0 mpiexec -n 2 "$program" plain
  grep -q "transports $1" err && grep -q "tag($2/" out || fail "UCX_TLS is not $1: $(cat out err)"
}

test_a_variable_wins_over_ucx_conf_and_that_over_the_default() {
  expect_transports self,sysv sysv
  printf '%s\r\n' '# For this site' 'UCX_TLS = tcp,self' >ucx.conf
  expect_transports tcp,self tcp
  UCX_TLS=posix,self expect_transports posix,self posix
  mkdir site
  mv ucx.conf site
  UCX_CONFIG_DIR=site expect_transports tcp,self tcp
}

test_ucx_conf_also_sets_what_ucx_reads_as_it_loads() {
  echo UCX_HANDLE_ERRORS=bt >ucx.conf
  quietly mpiexec "$program" handles_crashes
}

test_an_adapter_that_does_not_work_changes_nothing() {
  mkdir -p adapters/irdma0
  ADAPTERS=adapters TAGLINE_NETWORK=on passes eager
}

test_beside_an_adapter_a_host_keeps_its_channels_and_windows_take_rdma() {
  mkdir -p adapters/mlx5_0/ports/1
  echo '1: CA' >adapters/mlx5_0/node_type
  echo '4: ACTIVE' >adapters/mlx5_0/ports/1/state
  local -x ADAPTERS=$PWD/adapters TAGLINE_NETWORK=on
  quietly mpiexec -n 2 "$program" beside_adapter messages_piped
  TAGLINE_SHM=off quietly mpiexec -n 2 "$program" beside_adapter rdma_accesses
}

test_another_user_of_ucx_gets_all_of_it() {
  quietly mpiexec -n 2 "$program" second_user first
  quietly mpiexec -n 2 "$program" second_user second
}

test_a_sender_that_was_silent_for_long_overwrites_nothing() {
  quietly mpiexec -n 2 "$program" long_silence
}

test_nothing_muddles_the_report_of_an_error() {
  local shm
  for shm in on off; do
    if TAGLINE_SHM=$shm mpiexec -n 2 "$program" mistake >out 2>&1; then fail "it ran"; fi
    grep -q 'rank 1: MPI_Send' out || fail "$(<out)"
    matching -vE '^(tagline: rank 1:|mpiexec: rank 1 )' out | expect_none "other lines"
  done
}

test_running_out_of_memory_is_one_error_that_names_the_limit() {
  local kind room status
  for kind in long_sends own_sends receives collectives communicators infos; do
    for room in 0 1000 8000 30000; do
      status=0
      ROOM=$room mpiexec -n 2 "$program" exhaust $kind >out 2>&1 || status=$?
      ((status > 0 && status < 100)) && [[ $(matching -v ^mpiexec: out) == tagline:*'raise ulimit -v'* ]] &&
        (($(wc -l <out) == 2)) || fail "status $status for $kind in $room KiB: $(<out)"
    done
  done
}

# A copy of the library has the name of a folder that does not exist.
test_a_ucx_that_has_gone_is_named() {
  local folder gone
  folder=$(mpiexec --info | sed -n 's/^Built against UCX .* in //p')
  [[ $folder != /usr/lib* && $folder != /lib* ]] || return 0
  gone=${folder%?}_
  cp -r "$STAGE/." prefix
  sed -i "s|$folder|$gone|g" "$(realpath prefix/lib/libmpi_abi.so.1)"
  prefix/bin/mpicc "$root/examples/ring.c" -o ring
  run 0 prefix/bin/mpiexec ./ring
  expect_message "$gone/libucp.so.0 is gone"
}

run_tests

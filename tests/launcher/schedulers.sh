#!/usr/bin/env bash
# Inside allocations of PBS, LSF and Grid Engine, whose remote shells are played by scripts here.
# shellcheck disable=SC2016 source=tests/launcher/common.sh
source "$(dirname "$0")/common.sh"

# Each runs the command on this host, and tells how it was called in a variable that stays a host's
# own.
mkdir "$scratch/bin"
mock() {
  printf '#!/bin/sh\n%s\n' "$2" >"$scratch/bin/$1"
  chmod +x "$scratch/bin/$1"
}
mock blaunch 'export CUDA_VISIBLE_DEVICES="blaunch $1"; shift; exec sh -c "$*"'
mock qrsh 'export CUDA_VISIBLE_DEVICES="qrsh $1 $2"; shift 2; exec sh -c "$*"'
mock ssh 'shift $(($# - 2)); export CUDA_VISIBLE_DEVICES="ssh $1"; exec sh -c "$2"'
mock pbs_attach 'export CUDA_VISIBLE_DEVICES="$CUDA_VISIBLE_DEVICES $1 $2"; shift 3; exec "$@"'
export PATH=$scratch/bin:$PATH CUDA_VISIBLE_DEVICES=here
report=(sh -c 'echo "$PMI_RANK $MPI_LOCALRANKID/$MPI_LOCALNRANKS $CUDA_VISIBLE_DEVICES"')

test_pbs_gives_the_hosts_and_adopts_the_agents() {
  printf '%s\n' localhost n2 n2 >nodes
  PBS_JOBID='7[1].server' PBS_NODEFILE=nodes quietly mpiexec "${report[@]}"
  expect_lines "0 0/1 here" {"1 0","2 1"}"/2 ssh n2 -j 7[1].server"
  PBS_NODEFILE=absent run 2 mpiexec true && expect_message "cannot read the PBS_NODEFILE file absent"
}

test_lsf_gives_the_hosts_and_reaches_them() {
  LSB_MCPU_HOSTS='localhost 1 n2 2 ' quietly mpiexec "${report[@]}"
  expect_lines "0 0/1 here" {"1 0","2 1"}"/2 blaunch n2"
}

test_grid_engine_gives_the_hosts_and_reaches_them() {
  printf '%s\n' 'localhost 1 all.q@localhost UNDEFINED' 'n2 2 all.q@n2 <NULL>' >nodes
  PE_HOSTFILE=nodes quietly mpiexec "${report[@]}"
  expect_lines "0 0/1 here" {"1 0","2 1"}"/2 qrsh -inherit n2"
}

test_the_agent_may_have_any_path() {
  local prefix=$PWD/$'it\'s $here; "too"'
  mkdir -p "$prefix/bin"
  cp "$STAGE/bin/mpiexec" "$prefix/bin"
  LSB_MCPU_HOSTS='n2 1' quietly "$prefix/bin/mpiexec" --abi none "${report[@]}"
  expect_lines "0 0/1 blaunch n2"
}

test_a_rank_does_not_fill_the_allocation_again() {
  LSB_MCPU_HOSTS='n2 2' quietly mpiexec mpiexec "${report[@]}"
  expect_lines "0 0/1 blaunch n2"{,}
}

run_tests

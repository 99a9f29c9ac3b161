#!/usr/bin/env bash
# Under srun, and mpiexec inside an allocation.
testbed_options=(--slurm)
# shellcheck disable=SC2016 source=tests/cluster/common.sh
source "$(dirname "$0")/common.sh"

srun=(timeout 60 srun --nodes 3 --ntasks 6 --kill-on-bad-exit)
allocation=(timeout 60 salloc --quiet --nodes 3 --ntasks 6)
interfaces=(pmi2)
if has_pmix; then interfaces+=(pmix); else skip_case "Tagline was built without PMIx"; fi

test_programs_start_under_srun() {
  local mpi
  for mpi in "${interfaces[@]}"; do
    expect_shared_memory "${srun[@]}" --mpi="$mpi"
    CHILD=$client run 0 "${srun[@]}" --mpi="$mpi" --distribution cyclic "$client" child
    expect_lines {0,3}" of 6 on node1" {1,4}" of 6 on node2" {2,5}" of 6 on node3" "0 of 1 on node2"
  done
}

test_finalize_waits_for_the_other_hosts() {
  local mpi
  for mpi in "${interfaces[@]}"; do
    rm -f came
    run 0 "${srun[@]}" --mpi="$mpi" "$client" late
  done
}

test_an_abort_ends_the_step() {
  local mpi status
  for mpi in "${interfaces[@]}"; do
    status=0
    timeout 60 srun --nodes 3 --ntasks 6 --mpi="$mpi" "$client" abort &>err || status=$?
    ((status != 0 && status != 124)) || fail "status $status under $mpi: $(<err)"
    eventually no_job_is_left
  done
}

test_srun_without_an_interface_is_an_error() {
  if "${srun[@]}" --mpi=none "$client" >out 2>err; then fail "it ran"; fi
  expect_error "use srun --mpi=pmi2"
  expect_equal "$(<out)" ""
  TAGLINE_LAUNCHER=none run 0 "${srun[@]}" --mpi=none "$client"
  expect_lines "0 of 1 on "node{1,1,2,2,3,3}
  run 0 timeout 60 srun --nodelist node2 --mpi=none "$client" && expect_hosts node2
}

test_ranks_know_how_many_cores_slurm_gave() {
  expect_crowded 3 timeout 60 srun --mpi=pmi2 --nodes 1 --ntasks 3 --overcommit
}

test_mpiexec_uses_the_allocation_without_ssh() {
  expect_shared_memory "${allocation[@]}" mpiexec
  head -c 3M /dev/urandom >bytes
  run 0 "${allocation[@]}" mpiexec --host node2 cat <bytes && cmp bytes out
  run 42 "${allocation[@]}" mpiexec "$client" abort 4 && expect_error "rank 4 (client on node3)"
  run 0 timeout 60 sbatch --wait --nodes 2 --ntasks-per-node 2 --output printed \
    --wrap 'mpiexec sh -c "echo \$PMI_RANK \$SLURMD_NODENAME"'
  expect_equal "$(sort printed)" "$(printf '%s\n' {0,1}" node1" {2,3}" node2")"
  matching Accepted "$TESTBED"/*.sshd.log | expect_none "ssh was used"
}

test_ranks_see_all_the_jobs_gpus_on_their_node() {
  local request
  for request in --gpus=6 --gpus-per-task=1 --gpus-per-node=2 "--gpus=6 --ntasks-per-gpu=1"; do
    # shellcheck disable=SC2086
    run 0 "${allocation[@]}" $request mpiexec sh -c 'echo "$0 $SLURMD_NODENAME $CUDA_VISIBLE_DEVICES"' "$request"
    expect_lines "$request node"{1,1,2,2,3,3}" 0,1"
  done
  run 0 "${allocation[@]}" --gpus=4 mpiexec -ppn 1 printenv SLURM_GPUS_ON_NODE && expect_lines 1 1 2
}

# The node does not come back, so the name of this test must sort last.
test_with_a_link_cut_mpiexec_ends_the_job() {
  start "${allocation[@]}" mpiexec --host-timeout 3 "$client" loop
  ip link set to-node3 down
  expect_end 1
  expect_error "lost host node3 (ranks 4-5): no answer for 3 s"
}

run_tests

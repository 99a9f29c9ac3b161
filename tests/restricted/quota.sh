#!/usr/bin/env bash
# A job in a control group that may use one CPU's worth of time.
# shellcheck source=tests/restricted/common.sh
source "$(dirname "$0")/common.sh"

# The new group lies within this process's own, whose limits therefore still hold.
own=$(sed -nE 's/^[0-9]+:(.*,)?cpu(,.*)?://p' /proc/self/cgroup)
if [[ -n $own ]]; then
  group=/sys/fs/cgroup/cpu$own/tagline-test-$$ limit=cpu.cfs_quota_us
else
  group=/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup)/tagline-test-$$ limit=cpu.max
fi
mkdir "$group" 2>refusal || skip "cannot make a control group: $(<refusal)"
trap 'rmdir "$group"; rm -rf "$scratch"' EXIT
[[ -w $group/$limit ]] || skip "a new control group has no CPU controller here"
echo 100000 >"$group/$limit"
within=(bash -ec 'echo $$ >"$0/cgroup.procs"; exec "$@"' "$group")

test_sixteen_ranks_run() { works "${within[@]}"; }

test_two_ranks_know_that_they_share_a_core() {
  TAGLINE_VERBOSE=on run 0 "${within[@]}" mpiexec -n 2 "$client"
  expect_equal "$(matching -c ', crowded' err)" 2
}

run_tests

#!/usr/bin/env bash
# The deadlock tests under other launchers, with the ranks spread over three hosts.
#
# Usage: deadlock.sh LAUNCHER...     all of them; see `launch` for the launchers
#        deadlock.sh                 one stuck and one healthy job under each launcher
testbed_options=(--slurm)
# shellcheck source=tests/cluster/common.sh
source "$(dirname "$0")/common.sh"
need_program mpiexec.hydra
need_conda openmpi5
has_pmix || skip "Tagline was built without PMIx; run scripts/setup"

for LAUNCHER; do
  export LAUNCHER
  "$root/tests/deadlock/stuck.sh"
  "$root/tests/deadlock/healthy.sh"
  "$root/tests/deadlock/random_programs.sh" 24 1
done
(($# == 0)) || exit 0

for LAUNCHER in pmi2 pmix hydra prrte; do
  echo "$LAUNCHER"
  export LAUNCHER
  CASES=test_a_finalizing "$root/tests/deadlock/stuck.sh"
  "$root/tests/deadlock/healthy.sh" '3 sleeping'
done

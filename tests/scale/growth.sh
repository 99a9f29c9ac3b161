#!/usr/bin/env bash
# Ten times as many things take about ten times the instructions and the memory. Instructions are
# counted by valgrind, so the result does not depend on what else the machine does.
#
# Usage: growth.sh PROGRAM
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"
need_program valgrind
program=$1

instructions() {
  rm -f counts*
  timeout 200 valgrind --quiet --tool=callgrind --callgrind-out-file=counts --instr-atstart=no \
    "$program" "$@" >/dev/null
  sed -n 's/^totals: //p' counts
}

cases=$("$program")
for case in ${cases:?}; do
  few=$(instructions "$case" 1000)
  many=$(instructions "$case" 10000)
  memory_of_few=$(timeout 100 "$program" "$case" 10000)
  memory_of_many=$(timeout 100 "$program" "$case" 100000)
  echo "$case: $few and $many instructions; $memory_of_few and $memory_of_many KiB"
  ((few > 0 && many < 20 * few)) || echo "$case: instructions" >>steep
  # Pools grow by a few MiB at a time.
  ((memory_of_many < 20 * (memory_of_few + 2048))) || echo "$case: memory" >>steep
done
[[ ! -f steep ]] || fail "these grow too fast: $(<steep)"

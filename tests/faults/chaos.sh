#!/usr/bin/env bash
# Jobs of 3 to 8 ranks in which one to three are killed at random moments; see chaos.cpp.
#
# Usage: chaos.sh FIRST_SEED LAST_SEED
# shellcheck source=tests/faults/common.sh
source "$(dirname "$0")/common.sh"

ways=(
  TAGLINE_SHM=on TAGLINE_COLL_WARM_UP=0 TAGLINE_SHM=off TAGLINE_CROWDED=off TAGLINE_PIPES=0
  'TAGLINE_COLL_HOST_SIZE=2 TAGLINE_COLL_WARM_UP=0' 'TAGLINE_COLL_WARM_UP=0 TAGLINE_SPIN_MICROSECONDS=0'
)

survive() {
  local ranks=$((3 + $1 % 6)) deaths=$((1 + $1 / 6 % 3)) way
  ((deaths < ranks)) || deaths=$((ranks - 1))
  read -r -a way <<<"${ways[$1 % ${#ways[@]}]}"
  run 0 env "${way[@]}" mpiexec --with-ft ulfm -n $ranks chaos "$1" $deaths
  expect_survivors $((ranks - deaths))
  [[ $(sort -u err | grep -c 'was killed by signal 9') == "$deaths" && $(wc -l <err) == "$deaths" ]] ||
    fail "seed $1 has not named $deaths deaths once each: $(<err)"
}

segments_before=$(ipcs -m | wc -l)
in_parallel 2 survive "$1" "$2"
(($(ipcs -m | wc -l) <= segments_before)) || fail "shared memory was left behind: $(ipcs -m)"

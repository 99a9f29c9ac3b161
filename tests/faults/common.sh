# shellcheck shell=bash
# The start of each test of fault tolerance. The search for deadlocks is eager in all of them.
PROGRAMS=${PROGRAMS:-$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")/build/tests/faults}
# shellcheck source=tests/deadlock/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../deadlock/common.sh"
[[ ! -v TESTBED ]] || unset UCX_NET_DEVICES

# expect_survivors COUNT: so many ranks of the program chaos have finished, with one history.
expect_survivors() {
  [[ $(wc -l <out) == "$1" && $(sort -u out | wc -l) == 1 && $(<out) == "$1 survivors"* ]] ||
    fail "not $1 survivors that agree in $PWD:"$'\n'"$(cat out err)"
}

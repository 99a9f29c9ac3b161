# shellcheck shell=bash
# The start of each test of dynamic processes. The search for deadlocks is eager in all of them.
PROGRAMS=${PROGRAMS:-$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")/build/tests/dynamic}
# shellcheck source=tests/deadlock/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../deadlock/common.sh"
# A singleton looks for mpiexec beside its library.
export LD_LIBRARY_PATH=$STAGE/lib

expect_output() { [[ $(<out) == *"$1"* ]] || fail "expected '$1' in: $(<out)"; }

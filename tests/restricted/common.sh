# shellcheck shell=bash
# The start of each test of a restricted environment.
# shellcheck source=tests/launcher/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../launcher/common.sh"
export MPIEXEC_TIMEOUT=120
sources=$root/tests/restricted
client=$scratch/client
mpicc -g "$sources/client.c" -o "$client"

# works [WRAPPER...]: 16 ranks run under it, and nothing else is printed.
works() {
  run 0 "$@" mpiexec -n 16 "$client"
  expect_equal "$(cat out err)" "16 ranks agree"
}

# refuses ADVICE COMMAND...: the job fails by itself, with no crash, and gives this advice.
refuses() {
  local status=0
  "${@:2}" >out 2>err || status=$?
  ((status > 0 && status < 100)) && grep -qF -- "$1" err ||
    fail "status $status from ${*:2}, which should say '$1':"$'\n'"$(cat out err)"
}

# shellcheck shell=bash
# The start of each deadlock test. Outside Meson, it uses what has been built in build/.
build=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")/build
export STAGE=${STAGE:-$build/stage}
PATH=${PROGRAMS:-$build/tests/deadlock}:$PATH
# shellcheck source=tests/launcher/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../launcher/common.sh"
export TAGLINE_DEADLOCK_MILLISECONDS=20 UCX_NET_DEVICES=lo

# expect_error TEXT...: each is in the last run's error output, where runs of spaces count as one.
expect_error() {
  local text
  for text; do
    [[ $(tr -s ' ' <err) == *"$text"* ]] || fail "expected '$text' in:"$'\n'"$(<err)"
  done
}

# in_parallel JOBS COMMAND FIRST LAST: runs COMMAND NUMBER for each number, in a folder of its own.
in_parallel() {
  local jobs=$1 command=$2 first=$3 last=$4 lane number failed=0 lanes=()
  for ((lane = 0; lane < jobs; ++lane)); do
    for ((number = first + lane; number <= last; number += jobs)); do
      mkdir "$scratch/$number"
      cd "$scratch/$number"
      "$command" "$number"
    done &
    lanes+=($!)
  done
  for lane in "${lanes[@]}"; do wait "$lane" || failed=1; done
  return "$failed"
}

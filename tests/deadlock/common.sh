# shellcheck shell=bash
# The start of each deadlock test. Outside Meson, it uses what has been built in build/.
build=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")/build
export STAGE=${STAGE:-$build/stage}
PATH=${PROGRAMS:-$build/tests/deadlock}:$PATH
# shellcheck source=tests/launcher/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../launcher/common.sh"
export TAGLINE_DEADLOCK_MILLISECONDS=20

# "${launch[@]}" RANKS COMMAND... starts a job: under mpiexec, or on the test bed under $LAUNCHER.
launch=(mpiexec -n) speaker=mpiexec stuck_status=123
if [[ -v TESTBED && -v LAUNCHER ]]; then
  launch=(timeout 120 "$root/tests/cluster/launch") speaker=tagline
  # Slurm may give the status of a rank that it has killed.
  [[ $LAUNCHER != pmi* ]] || stuck_status='123|137|143'
else
  export UCX_NET_DEVICES=lo
fi

# stick RANKS COMMAND...: the job is ended as a deadlock.
stick() {
  local status=0
  "${launch[@]}" "$@" >out 2>err || status=$?
  [[ $status =~ ^($stuck_status)$ ]] && has_error "^$speaker: deadlock: " ||
    fail "status $status from: $*"$'\n'"$(<err)"
}

# PRRTE now and then warns of a harmless race of its own with ssh.
drop_launchers_noise() { sed -i '/plm:ssh: Warning: setpgid/d' "$1"; }

has_error() { grep -qs "$1" err; }

has_source_lines() {
  pkg-config --exists libdw && return
  [[ ${CI-} != true ]] || fail 'elfutils is not installed'
  return 1
}

# expect_place PATTERN WORD: a row of the report ends in the line of stuck.cpp with that comment.
expect_place() {
  local line
  line=$(grep -n "// It $2 here" "$root/tests/deadlock/stuck.cpp" | cut -d: -f1)
  has_error "$1 (stuck.cpp:$line)\$" || fail "expected '$1' at line $line in:"$'\n'"$(<err)"
}

# expect_survival REPORT COMMAND...: the job makes that report once, and goes on.
expect_survival() {
  local report=$1 status=0
  shift
  rm -f err
  "$@" 2>err &
  eventually has_error "$report"
  sleep 0.3
  kill -TERM $! || fail "the job was ended: $(<err)"
  wait $! || status=$?
  [[ $speaker != mpiexec ]] || expect_equal $status 143
  expect_equal "$(grep -c "$report" err)" 1
}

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

# shellcheck shell=bash
# The start of each launcher test. A script defines functions named test_*, and calls run_tests.
# shellcheck source=tests/support/shell.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/shell.sh"
export PATH=$STAGE/bin:$PATH MPIEXEC_TIMEOUT=30

# run STATUS COMMAND...: the command ends with that status. It leaves the files out and err.
run() {
  local wanted=$1 status=0
  shift
  "$@" >out 2>err || status=$?
  ((status == wanted)) || fail "status $status, not $wanted, from: $*"$'\n'"$(cat err)"
}

expect_equal() { [[ $1 == "$2" ]] || fail "got:"$'\n'"$1"$'\n'"but expected:"$'\n'"$2"; }

# quietly COMMAND...: it succeeds within a minute, with nothing on standard error.
quietly() {
  run 0 timeout 60 "$@"
  expect_equal "$(<err)" ""
}

# The lines of the last run's output, in any order.
expect_lines() { expect_equal "$(sort out)" "$(printf '%s\n' "$@" | sort)"; }

# The last run's error output is one line, which holds this text.
expect_message() {
  [[ $(wc -l <err) == 1 && $(<err) == *"$1"* ]] || fail "expected one line with '$1': $(<err)"
}

eventually() {
  local deadline=$((SECONDS + 20))
  until "$@"; do
    ((SECONDS < deadline)) || fail "this never came true: $*"
    sleep 0.01
  done
}

# For ranks written in bash: pmi REQUEST sends it, and leaves the answer in $REPLY.
pmi() {
  echo "cmd=$*" >&"$PMI_FD"
  read -r -u "$PMI_FD"
}
pmi_init() { pmi init pmi_version=1 pmi_subversion=1; }
export -f pmi pmi_init

# Each test gets an empty folder. Functions named interop_* need another MPI, and run in place of
# the others when Meson sets CASES=interop.
run_tests() {
  local name
  for name in $(compgen -A function "${CASES:-test}_"); do
    echo "$name"
    mkdir "$scratch/$name"
    cd "$scratch/$name"
    "$name"
  done
  end_of_cases
}

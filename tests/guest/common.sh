# shellcheck shell=bash
# The start of each test of what Tagline does to the program's process. It builds the C program that has the script's name.
# shellcheck source=tests/launcher/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../launcher/common.sh"
program=$scratch/$(basename "$0" .sh)
mpicc -D_GNU_SOURCE -I"$root" "${0%.sh}.c" -o "$program" -pthread -rdynamic -ldl -lm

# passes SCENARIO...: on two ranks, over shared memory and over TCP.
passes() {
  local shm
  for shm in on off; do TAGLINE_SHM=$shm quietly mpiexec -n 2 "$program" "$@"; done
}

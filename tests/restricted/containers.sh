#!/usr/bin/env bash
# Other users, and shared memory as containers have it. It all happens in namespaces of its own.
if [[ ! -v IN_NAMESPACES ]]; then
  # shellcheck source=tests/support/shell.sh
  source "$(dirname "$0")/../support/shell.sh"
  isolated=(unshare --ipc --mount --net --pid --fork --kill-child --mount-proc)
  need_program ip
  ((EUID == 0)) || skip "being other users takes root"
  "${isolated[@]}" mount -t tmpfs tmpfs /dev/shm 2>refusal ||
    skip "this machine does not let root make namespaces: $(<refusal)"
  IN_NAMESPACES=1 "${isolated[@]}" "$root/tests/restricted/containers.sh"
  exit
fi
# shellcheck source=tests/restricted/common.sh
source "$(dirname "$0")/common.sh"
mount -t sysfs sysfs /sys
ip link set lo up

# The checkout may be closed to other users.
cp -r "$STAGE/." "$scratch/prefix"
PATH=$scratch/prefix/bin:$PATH
mpicc "$sources/client.c" -o "$client"
# So may a UCX other than the system's.
ucx=$(mpiexec --info | sed -n 's/^Built against UCX .* in //p')
if [[ $ucx != /usr/lib* && $ucx != /lib* ]]; then
  cp -a "$ucx/." "$scratch/ucx"
  export LD_LIBRARY_PATH=$scratch/ucx
fi
chmod -R a+rX "$scratch"
umask 0
owner=(setpriv --reuid 50001 --regid 50000 --clear-groups)
colleague=(setpriv --reuid 50002 --regid 50000 --clear-groups)

# with MOUNT-OPTIONS [SYSCTL=VALUE] COMMAND...: runs it as the owner, with such a /dev/shm.
with() {
  unshare --ipc --mount bash -ec '
    mount -t tmpfs -o "$1" tmpfs /dev/shm
    echo "${2#*=}" >"/proc/sys/kernel/${2%=*}"
    exec "${@:3}"' - "$1" "$2" "${owner[@]}" "${@:3}"
}

test_an_ordinary_user_runs_a_job() {
  works "${owner[@]}"
  TAGLINE_SHM=off works "${owner[@]}"
}

test_a_limit_on_processes_is_named() {
  refuses "raise ulimit -u" "${owner[@]}" prlimit --nproc=10 mpiexec -n 16 sleep 100
  refuses "raise ulimit -u" "${owner[@]}" mpiexec -n 2 prlimit --nproc=1 "$client"
}

test_dev_shm_may_be_small_or_read_only() {
  works with size=64m shmmni=4096
  works with size=64m,ro shmmni=4096
  run 0 with size=64m shmmni=4096 mpiexec -n 2 "$client" hoard
}

test_dev_shm_serves_where_system_v_memory_is_forbidden() { works with size=1g shmmax=0; }

test_a_lack_of_shared_memory_is_named_and_the_cure_works() {
  local options
  for options in size=64m size=64m,ro; do
    refuses "/dev/shm is too small or cannot be written" \
      with $options shmmax=0 mpiexec -n 16 "$client"
  done
  # Room for next to nothing, and for UCX's FIFO but not its receive buffers.
  for options in size=4m size=16400k; do
    refuses "/dev/shm is too small or cannot be written" with $options shmmax=0 mpiexec -n 1 "$client"
  done
  refuses "raise kernel.shmmni" with ro shmmni=20 mpiexec -n 16 "$client"
  refuses "raise kernel.shmmni" with ro shmmni=6 mpiexec -n 2 "$client" hoard
  refuses "or kernel.shmall" with ro shmall=20000 mpiexec -n 16 "$client"
  TAGLINE_SHM=off works with ro shmmax=0
}

test_a_user_of_the_same_group_reaches_neither_memory_nor_sockets() {
  local job segments path
  cc "$sources/attach.c" -o attach
  mkfifo input
  "${owner[@]}" mpiexec -n 4 "$client" linger <input >out &
  job=$!
  exec 3>input
  eventually grep -q waiting out

  mapfile -t segments < <(awk 'NR > 1 { print $2 }' /proc/sysvipc/shm)
  ((${#segments[@]} >= 8)) || fail "the job has only ${#segments[@]} segments"
  expect_equal "$("${owner[@]}" ./attach "${segments[@]}")" "${#segments[@]}"
  expect_equal "$("${colleague[@]}" ./attach "${segments[@]}")" 0
  for path in $(pgrep --uid 50001); do
    ! "${colleague[@]}" readlink "/proc/$path/fd/1" || fail "process $path shows its descriptors"
  done
  ss --no-header --listening --tcp --udp | expect_none "the job has ports"
  # The sockets with a name are UCX's doorbells, which take datagrams and ignore their content.
  ss --no-header --listening --unix | matching -v ^u_dgr | expect_none "the job listens"
  exec 3>&-
  wait "$job"
}

# contained TRANSPORTS NAMESPACES...: a rank for each list of options of unshare.
contained() {
  local namespaces ranks=()
  for namespaces in "${@:2}"; do
    # shellcheck disable=SC2206 # it holds several options
    ranks+=(: unshare $namespaces "$client" shared)
  done
  TAGLINE_VERBOSE=on run 0 env -u UCX_NET_DEVICES mpiexec "${ranks[@]:1}"
  expect_lines "$(($# - 1)) ranks agree"
  expect_equal "$(tail -n $(($# - 1)) err | grep -oP 'transports \K[a-z,]*[a-z]' | sort -u)" "$1"
  matching -v ': Tagline ' err | expect_none "complaints"
  find /dev/shm -mindepth 1 | expect_none "files were left"
}

test_ranks_in_containers_share_memory_if_they_can() {
  local all='--ipc --net --uts --pid --fork --mount-proc --map-root-user'
  mount -t tmpfs -o size=1g tmpfs /dev/shm
  contained self,sysv '--pid --fork' '--pid --fork --mount-proc' ''
  contained self,sysv --net --net --map-root-user
  contained self,posix --ipc --ipc
  contained self,posix '' --ipc '' "$all"
  contained self,posix "$all" "$all" "$all"
  mount -o remount,size=16m /dev/shm
  contained self,sysv,tcp --ipc '' '' '--ipc --pid --fork'
  umount /dev/shm
}

interop_ranks_in_containers_run_under_hydra() {
  need_program mpiexec.hydra
  run 0 timeout 60 mpiexec.hydra -n 2 "$client" : -n 2 unshare --ipc --pid --fork "$client"
  expect_lines "4 ranks agree"
}

test_ranks_in_containers_can_use_sessions() {
  run 0 mpiexec -n 3 unshare --ipc "$client" session && expect_lines "3 ranks agree"
}

run_tests

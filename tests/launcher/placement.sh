#!/usr/bin/env bash
# The CPUs that ranks get on hosts larger than this one, and what other launchers give them there.
# shellcheck disable=SC2016,SC2086 source=tests/launcher/common.sh
source "$(dirname "$0")/common.sh"

cc -shared -fPIC "$root/tests/launcher/mock_affinity.c" -o "$scratch/mock_affinity.so"
unset OMP_NUM_THREADS

# As Linux numbers them, core c has the CPUs c and c + 16.
numbers=$(paste -d, <(seq 0 15) <(seq 16 31) | paste -sd,)
threaded="package:2 l3:2 [numa] l2:4 core:1 pu:2(indexes=$numbers)"
plain="package:2 [numa] l3:1 l2:16 core:1 pu:1"
topology=$threaded

cat >"$scratch/report" <<'SCRIPT'
ranges=any
[ ! -e masks/$$ ] || ranges=$(awk '
  NR == 1 { printf "%s", $1 }
  NR > 1 && $1 != last + 1 { printf "%s,%s", end, $1; end = "" }
  NR > 1 && $1 == last + 1 { end = "-" $1 }
  { last = $1 }
  END { print end }' masks/$$)
echo "rank ${PMI_RANK-$OMPI_COMM_WORLD_RANK} $ranges"
SCRIPT

# cpus_under LAUNCHER...: each rank's CPUs, as in "0-1,16-17 2-3,18-19".
cpus_under() {
  rm -rf masks && mkdir masks
  run 0 timeout 60 env HWLOC_SYNTHETIC="$topology" HWLOC_THISSYSTEM=1 MOCK_CPUS=32 \
    MOCK_MASKS="$PWD/masks" LD_PRELOAD="$scratch/mock_affinity.so" "$@" sh "$scratch/report" </dev/null
  grep -a '^rank ' out | sort -k2n | cut -d' ' -f3 | xargs
}

# expect_cpus CPUS OPTION...
expect_cpus() { expect_equal "${*:2}: $(cpus_under mpiexec "${@:2}")" "${*:2}: $1"; }

test_ranks_are_really_bound_as_planned() {
  expect_cpus "0-2,16-18 3-5,19-21 8-10,24-26 11-13,27-29" --map-by ppr:2:socket:PE=3
  expect_cpus "2-3,18-19 2-3,18-19" -n 2 --cpu-set 2,3
  expect_cpus "any any" -n 2 --bind-to none
  I_MPI_PIN_DOMAIN=socket expect_cpus "0-7,16-23 8-15,24-31" -n 2
  printf 'rank 1=localhost slot=0:1\nrank 0=localhost slot=1:0-1\n' >ranks
  expect_cpus "8-9,24-25 1,17" --rankfile ranks
}

test_each_host_says_how_many_ranks_it_takes() {
  printf '#!/bin/sh\nHWLOC_SYNTHETIC="package:4 core:8 pu:1" exec sh -c "$2"\n' >larger
  chmod +x larger
  expect_cpus "0-1,16-17 8-9,24-25 0-1 8-9 16-17 24-25" \
    --ssh ./larger --host localhost,far --map-by ppr:1:socket:PE=2
  expect_cpus "0-7,16-23 8-15,24-31 0-7" \
    --ssh ./larger --host localhost:16,far:32 -n 3 --map-by slot:PE=8
  printf 'localhost:2 binding=user:5,6\nfar:2 binding=domain=socket\n' >hosts
  expect_cpus "5 6 0-7 8-15" --ssh ./larger --hostfile hosts
}

test_what_does_not_fit_starts_no_rank() {
  run 2 mpiexec -n 2 --cpus-per-rank 9999 touch started && expect_message "room for 0"
  run 2 mpiexec --map-by ppr:2:core:PE=2 touch started && expect_message "cannot bind 2 ranks"
  run 2 mpiexec -launcher fork --host a --map-by ppr:2:core:PE=2 touch started
  expect_message "host a: cannot bind 2 ranks"
  run 1 mpiexec --ssh false --host a --map-by ppr:1:core touch started
  expect_message "cannot start on host a: false exited with status 1"
  run 2 mpiexec --cpu-set 9999 touch started && expect_message "cannot bind to core 9999"
  [[ ! -e started ]] || fail "a rank ran"
}

test_the_map_can_be_shown() {
  run 0 mpiexec -launcher fork --host a:2,b --display map,allocation -n 2 true : true
  grep -qx 'mpiexec: host a has 2 slots' err
  grep -qx 'mpiexec: host a runs ranks 0-1 (true)' err
  grep -qx 'mpiexec: host b runs rank 2 (true)' err
  grep -q '^mpiexec: host b: rank 2 is not bound' err
}

# expect_same_as LAUNCHER...: on both topologies, for the options on each line of input.
expect_same_as() {
  local options theirs topology
  while read -r options; do
    for topology in "$threaded" "$plain"; do
      theirs=$(cpus_under "$@" $options)
      [[ $theirs == *[0-9]* ]] || fail "$1 bound no rank with $options: $(<err)"
      expect_cpus "$theirs" $options
    done
  done
}

both_open_mpis='-n 4 --map-by core
-n 4 --map-by slot:PE=2
-n 3 --map-by node:PE=4 --bind-to core
-n 2 --map-by socket
-n 4 --map-by socket --rank-by slot --bind-to core
-n 4 --map-by slot:PE=2 --use-hwthread-cpus
--map-by ppr:2:socket:PE=3
--map-by ppr:1:core --bind-to core
--map-by ppr:2:node:PE=4'

interop_placement_is_that_of_open_mpi_4() {
  need_program mpiexec.openmpi
  printf 'rank 0=localhost slot=1:0-2\nrank 1=localhost slot=0:1\nrank 2=localhost slot=1-2\n' >ranks
  expect_same_as mpiexec.openmpi --allow-run-as-root --mca oob_tcp_if_include lo <<END
$both_open_mpis
-n 4 --map-by socket
-n 4 --map-by socket:PE=2
-n 6 --map-by numa --bind-to core
-n 4 --map-by socket --bind-to hwthread
-n 4 --map-by core --bind-to socket
-n 4 --map-by socket --rank-by core --bind-to core
--map-by ppr:2:socket --rank-by socket --bind-to core
-n 2 --map-by slot --cpus-per-rank 3
-n 3 --cpu-set 2,3,9
--rankfile ranks
-n 4 --mca rmaps_base_mapping_policy socket --mca hwloc_base_binding_policy core
END
}

interop_placement_is_that_of_open_mpi_5() {
  need_conda openmpi5
  expect_same_as "$(conda_prefix openmpi5)/bin/mpiexec" --allow-run-as-root --prtemca if_include lo <<END
$both_open_mpis
-n 4 --bind-to core
-n 4 --bind-to socket
-n 4 --cpus-per-rank 2
--map-by ppr:2:package
--map-by ppr:1:numa:PE=4
--map-by package:PE=4 --rank-by fill
-n 6 --map-by numa --rank-by fill --bind-to core
--map-by ppr:2:package --rank-by span --bind-to core
-n 3 --map-by pe-list=9,2,3:ordered
END
}

interop_placement_is_that_of_hydra() {
  need_conda mpich5
  expect_same_as "$(conda_prefix mpich5)/bin/mpiexec" -iface lo <<END
-n 4 -bind-to core
-n 4 -bind-to core:2
-n 4 -bind-to core:6
-n 4 -bind-to hwthread:3
-n 2 -bind-to socket
-n 3 -bind-to socket:1
-n 4 -bind-to core -map-by socket
-n 6 -bind-to core:2 -map-by numa
-n 4 -bind-to core -map-by core:2
-n 4 -bind-to numa -map-by socket
-n 4 -bind-to rr
-n 5 -bind-to user:0+2,1+4,3,2
END
}

interop_placement_is_that_of_intel_mpi() {
  need_conda intel
  expect_same_as "$(conda_prefix intel)/bin/mpiexec.hydra" -iface lo -bootstrap fork <<END
-n 4 -genv I_MPI_PIN_DOMAIN socket
-n 2 -genv I_MPI_PIN_DOMAIN numa
-n 2 -genv I_MPI_PIN_DOMAIN cache3
-n 4 -genv I_MPI_PIN_DOMAIN core
-n 6 -genv I_MPI_PIN_DOMAIN core
-n 4 -genv I_MPI_PIN_DOMAIN auto
-n 4 -genv I_MPI_PIN_DOMAIN 3
-n 4 -genv I_MPI_PIN_DOMAIN omp -genv OMP_NUM_THREADS 4
-n 4 -genv I_MPI_PIN_DOMAIN 4 -genv I_MPI_PIN_ORDER compact
-n 4 -genv I_MPI_PIN_DOMAIN 4 -genv I_MPI_PIN_ORDER scatter
-n 4 -genv I_MPI_PIN_PROCESSOR_LIST 3,5-6
END
}

run_tests

#!/usr/bin/env bash
# Compiles an example with the installed mpicc or mpifort, runs it, and checks what it prints.
#
# Usage: examples.sh NAME
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"
name=$1

# run RANKS [ARGUMENT...]
run() { "$STAGE/bin/mpiexec" --timeout 60 -n "$1" "./$name" "${@:2}"; }

# expect LINE...: the input has these lines and no others, in any order.
expect() { diff <(printf '%s\n' "$@" | sort) <(sort) || fail "$name printed the wrong lines"; }

# expect_refusal TEXT RANKS [ARGUMENT...]
expect_refusal() {
  if run "${@:2}" 2>errors; then fail "$name accepted: ${*:2}"; fi
  grep -qF -- "$1" errors || fail "$name did not say '$1', but: $(cat errors)"
}

# expect_table COLUMN SIZE...: the input is a table with a figure for each size.
expect_table() {
  cat >table
  grep -qE "^# Size +$1\$" table || fail "no heading in: $(cat table)"
  grep -v '^#' table | sed -E 's/^([0-9]+) +[0-9]+\.[0-9]{2}$/\1/' | expect "${@:2}"
}

check_hello_world() {
  timeout 60 ./hello_world | expect "Hello from rank 0 of 1 on $(uname -n)"
  run 3 | expect "Hello from rank "{0,1,2}" of 3 on $(uname -n)"
}

check_ring() {
  run 1 | expect 'The token is back at rank 0 after 3 laps and 3 hops'
  run 5 | expect 'The token is back at rank 0 after 3 laps and 15 hops'
}

check_worker_pool() {
  local pool=("$STAGE/bin/mpiexec" --timeout 60 --with-ft ulfm -n 5 ./worker_pool)
  run 3 | expect 'There are 78498 primes below 1000000; 0 of 2 workers died'
  "${pool[@]}" 2 3 | expect 'There are 78498 primes below 1000000; 2 of 4 workers died'
  if "${pool[@]}" 1 2 3 4 2>errors; then fail 'it finished without workers'; fi
  grep -qF 'No worker is left, and 100 tasks are' errors || fail "$(<errors)"
}

check_probe() {
  run 4 | expect \
    'Rank 1 sent 1000 numbers with tag 11; their sum is 500500' \
    'Rank 2 sent 2000 numbers with tag 12; their sum is 2001000' \
    'Rank 3 sent 3000 numbers with tag 13; their sum is 4501500'
  expect_refusal 'at least 2 ranks' 1
}

check_mprobe() {
  run 3 | expect 'Rank '{1,2}' streamed 8 messages, 63972000 bytes in all, every byte intact'
  expect_refusal 'at least 2 ranks' 1
}

check_halo_exchange() {
  run 6 | grep '^Rank [04]' | expect \
    'Rank 0 has 3 above, 3 below, 2 to the left and 1 to the right' \
    'Rank 4 has 1 above, 1 below, 3 to the left and 5 to the right'
}

check_heat() {
  local alone
  alone=$(run 1)
  [[ $alone == 'Mean temperature after 200 steps: '[1-9]* ]] || fail "$name printed: $alone"
  run 7 | expect "$alone"
}

check_custom_packing() {
  run 2 | expect \
    'Rank 0 received 50000 nodes; their sum is 1250025000' \
    'Rank 1 received 100000 nodes; their sum is 5000050000'
}

check_custom_regions() {
  run 2 | cut -d , -f 1 | expect 'By '{regions,copying}': 64 rows intact'
  expect_refusal 'exactly 2 ranks' 1
}

check_array_file() {
  run 3 array 4 5 7 | cut -d ';' -f 1 | expect '140 elements intact'
  [[ ! -e array ]] || fail "$name left its file behind"
  expect_refusal 'cannot open missing/array: No such file' 2 missing/array 1 1 2
  expect_refusal 'Usage:' 1
}

check_benchmark() {
  run 2 -m 8 -i 10 | expect_table "$1" 1 2 4 8
  run 2 -m 8K:32K -i 2 -x 1 | expect_table "$1" 8192 16384 32768
  expect_refusal 'exactly 2 ranks' 3
  expect_refusal 'Usage:' 2 -m 8:4
  expect_refusal 'Usage:' 2 -i many
}

check_osu_bw() {
  check_benchmark 'Bandwidth \(MB/s\)'
  run 2 -m 64M:64M -i 1 -x 0 -W 2 | expect_table 'Bandwidth \(MB/s\)' 67108864
}

check_osu_latency() {
  check_benchmark 'Latency \(us\)'
  run 2 -m 64M:64M -i 1 -x 0 | expect_table 'Latency \(us\)' 67108864
}

if [[ -f $root/examples/$name.f90 ]]; then
  "$STAGE/bin/mpifort" -O2 -std=f2018 -Wall -Wextra -Werror "$root/examples/$name.f90" -o "$name"
else
  "$STAGE/bin/mpicc" -O2 -Wall -Wextra -Werror "$root/examples/$name.c" -o "$name"
fi
"check_$name"

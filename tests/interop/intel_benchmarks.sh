#!/usr/bin/env bash
# One of Intel's benchmarks, whose DT_RPATH leads to Intel MPI, runs all that it announces. These
# builds do not check the data that they move.
#
# Usage: intel_benchmarks.sh PROGRAM
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/common.sh"
export TAGLINE_CHECK_IGNORE=IMB-RMA # docs/checking.md says why
need_conda intel

printf '%s\n' 0 4 8 4096 262144 >lengths
options=(-iter 2 -msglen lengths)
ranks=4
# Its three-dimensional stencil takes eight ranks.
[[ $1 != IMB-P2P ]] || ranks=8 options=(-iter 2 -msglog 17:18 -pause 0)
run $ranks "$(conda_prefix intel)/bin/$1" "${options[@]}"
expect_output 'All processes entering MPI_Finalize'
matching -iE 'error|time-out|int-overflow|out-of-mem' output | expect_none "complaints"

sed -n '/List of Benchmarks to run/,/^#--/s/^# \([A-Z]\w*\)$/\1/p' output | sort -u >announced
(($(wc -l <announced) >= 6)) || fail "too few benchmarks were announced: $(head -n 60 output)"
# A benchmark has run once a row of figures follows its heading.
awk '/^# Benchmarking/ { name = $3 } /^ +[0-9]+ +[0-9]/ { print name }' output | sort -u |
  comm -23 announced - | expect_none "benchmarks without a result"
echo "$(wc -l <announced) benchmarks ran"

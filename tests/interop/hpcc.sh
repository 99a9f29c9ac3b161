#!/usr/bin/env bash
# Debian's HPC Challenge passes its own verification on four ranks.
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/common.sh"
export TAGLINE_CHECK_IGNORE=hpcc # docs/checking.md says why
need_program hpcc

# Its input is a value a line: the size 200, blocks of 20, a grid of 2 by 2, and the usual choices.
printf '%s\n' heading heading HPL.out 8 1 200 1 20 0 1 2 2 16.0 1 2 1 4 1 2 1 1 1 1 1 1 2 64 0 0 1 8 \
  separator 0 0 0 0 >hpccinf.txt
run 4 hpcc
mv hpccoutf.txt output

for result in Success=1 CommWorldProcs=4 HPL_N=200 PTRANS_residual=0 \
  MPIRandomAccess{,_LCG}_Errors=0; do
  expect_output "^$result\$"
done
expect_output '^MPIFFT_maxErr=[0-9.]+e-1[0-9]$'
matching -E 'FAILED|\(failed\)|[1-9][0-9]* tests completed and failed' output | expect_none "failures"

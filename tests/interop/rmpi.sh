#!/usr/bin/env bash
# R's binding, which opens the library itself, and whose interpreter rewrites LD_LIBRARY_PATH.
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/common.sh"
[[ -d /usr/lib/R/site-library/Rmpi ]] || skip "r-cran-rmpi is not installed; run scripts/setup"

run 3 Rscript -e 'library(Rmpi)
  total <- mpi.allreduce(mpi.comm.rank(0) + 1, type = 2, op = "sum", comm = 0)
  cat(sprintf("total %g of %d\n", total, mpi.comm.size(0)))
  invisible(mpi.finalize())'
expect_output '^total 6 of 3$'

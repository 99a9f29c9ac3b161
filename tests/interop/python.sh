#!/usr/bin/env bash
# A program of python/ runs on conda-forge's mpi4py, which is built for another MPI library.
#
# Usage: python.sh ENVIRONMENT CASE      (an environment of scripts/setup)
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/common.sh"
need_conda "$1"
python=$(conda_prefix "$1")/bin/python
programs=$here/python
export PYTHONDONTWRITEBYTECODE=1 TMPDIR=$scratch

# expect_lines COUNT PATTERN
expect_lines() {
  [[ $(grep -cE -- "$2" output) == "$1" ]] || fail "not $1 lines like '$2' in: $(tail -n 40 output)"
}

# expect_traceback PROGRAM: the job ends by itself wherever the other ranks wait, and shows why.
expect_traceback() {
  local place status
  for place in collective recv; do
    status=0
    OPENBLAS_NUM_THREADS=2 attempt 3 "$python" "$programs/$1" "$place" || status=$?
    ((status == 123)) || fail "the job's status is $status: $(tail -n 40 output)"
    expect_output '^Traceback '
    expect_output '^ValueError: rank 1 gives up$'
    expect_lines 0 'went on|found the slope'
  done
}

check_polling() {
  local probes
  for probes in matched unmatched; do
    run 7 "$python" "$programs/polling.py" "$probes"
    expect_output '^18 dictionaries are intact$'
  done
}

check_exception() { expect_traceback uncaught.py; }

check_chainermn() {
  run 3 "$python" "$programs/chainermn_training.py" healthy
  expect_lines 3 'found the slope 1.000$'
  expect_traceback chainermn_training.py
}

check_dask() {
  LD_PRELOAD=$(library_of mpich) timeout 100 "$python" "$programs/dask_handles.py" >output 2>&1 ||
    fail "$(tail -n 40 output)"
  expect_output '^2 workers used the handles$'
}

check_dask-mpi() {
  run 4 "$python" "$programs/dask_on_ranks.py"
  expect_output '^ranks \[2, 3\] found 285$'
}

check_futures() {
  run 3 "$python" -m mpi4py.futures "$programs/pool.py"
  expect_output '^2 workers found 285 and a ZeroDivisionError$'
}

check_h5py() {
  run 3 "$python" "$programs/two_files.py"
  expect_lines 3 'read both files$'
}

"check_$2"

#!/usr/bin/env bash
# A program on Debian's Boost.MPI, which is built for Open MPI.
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/common.sh"
[[ -f $system_libraries/libboost_mpi.so ]] || skip "libboost-mpi-dev is not installed; run scripts/setup"

mpicxx.openmpi -std=c++20 "$here/boost_mpi.cpp" -lboost_mpi -lboost_serialization -o program
run 4 ./program
expect_output '^d3 a1000000 b1 c2 abcd 8$'

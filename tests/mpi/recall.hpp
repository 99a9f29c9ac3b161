// Keeps rank 0 out of MPI until another rank calls it back. That goes through a file, since rank 0
// may not call MPI to learn of it.
#pragma once

#include <unistd.h>

#include <cstdlib>

#include "tests/mpi/harness.hpp"

class Recall {
 public:
  // Both are collective.
  explicit Recall(int rank) : rank_(rank) {
    if (rank == 0) REQUIRE(close(mkstemp(flag_)) == 0);
    OK(MPI_Bcast(flag_, sizeof flag_, MPI_CHAR, 0, MPI_COMM_WORLD));
  }
  ~Recall() {
    if (std::uncaught_exceptions() == 0) MPI_Barrier(MPI_COMM_WORLD);
    if (rank_ == 0) unlink(flag_);
  }

  void await() const {
    for (int naps = 0; access(flag_, F_OK) == 0; ++naps) {
      if (naps == 60'000) FAIL("another rank is still waiting for this one");
      usleep(1000);
    }
  }
  void call_back() const { REQUIRE(unlink(flag_) == 0); }

 private:
  int rank_;
  char flag_[32] = "/tmp/tagline-recall-XXXXXX";
};

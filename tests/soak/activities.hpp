// What each thread of the soak does in one round. Every payload is checked.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <span>
#include <string>

// The same on all ranks, but for `rank` and the neighbours.
struct Round {
  Round(MPI_Comm communicator, std::uint32_t serial, std::string path);

  // A number below `limit` on which all ranks agree.
  int draw(int limit);

  MPI_Comm comm;
  std::uint32_t number;
  std::uint32_t seed;
  std::string file;
  int rank = 0;
  int size = 0;
  int next = 0;
  int previous = 0;
};

std::span<void (*const)(Round&)> activities();

// Ends the job unless the claim holds.
void require(bool holds, const std::string& claim);

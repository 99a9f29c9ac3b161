// What every test that runs under mpiexec uses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "abi.hpp"
#include "tests/support/catch.hpp"

// The fixture of MPI_TEST. Its barrier keeps one test's messages out of the next one's wildcards.
struct Ranks {
  Ranks() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    MPI_Barrier(MPI_COMM_WORLD);
  }

  int rank = 0;
  int size = 0;
  int next = 0;
  int previous = 0;
};

// Set on every rank by a test that the machine does not allow. The others still run, and the
// program then reports the skip.
inline const char* reason_to_skip = nullptr;

#define MPI_TEST(name) TEST_CASE_METHOD(Ranks, name)
// One that relies on buffering, or breaks a rule to see what happens. --check would end it.
#define NONPORTABLE_TEST(name) TEST_CASE_METHOD(Ranks, name, "[nonportable]")
#define OK(call) REQUIRE((call) == MPI_SUCCESS)

// Sends whose receives come later. They are completed when this goes.
class SendsAhead {
 public:
  SendsAhead() = default;
  SendsAhead(const SendsAhead&) = delete;
  SendsAhead& operator=(const SendsAhead&) = delete;
  ~SendsAhead() {
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  }

  void send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    OK(MPI_Isend(data, count, type, to, tag, comm, &requests_.emplace_back()));
  }

 private:
  std::vector<MPI_Request> requests_;
};

using Bytes = std::vector<unsigned char>;

// Bytes that differ with the seed, and repeat at no power of two.
inline Bytes pattern(std::size_t length, int seed) {
  Bytes bytes(length);
  unsigned char* data = bytes.data();
  for (std::size_t i = 0; i < length; ++i) data[i] = static_cast<unsigned char>(i % 251 + seed);
  return bytes;
}

inline int length_of(const Bytes& bytes) { return static_cast<int>(bytes.size()); }

inline int count_in(const MPI_Status& status, MPI_Datatype type = MPI_BYTE) {
  int count = -1;
  MPI_Get_count(&status, type, &count);
  return count;
}

// Lengths on both sides of each change of protocol: inline, one segment, several, rendezvous.
inline constexpr int protocol_lengths[] = {0,     1,     1024,   1025,   1200,   32768,
                                           33000, 65536, 262143, 262144, 3000001};

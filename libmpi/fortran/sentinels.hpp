// Fortran's MPI_BOTTOM, MPI_IN_PLACE and their kin. They are variables, known by their addresses
// (MPI 5.0, 2.5.4). A table for the ABI has two kinds of row:
//
//   SENTINEL_OBJECT(symbol, bytes)     a common block or a module's variable
//   SENTINEL(name, address, address)   where a sentinel is for mpif.h and `use mpi`, and for
//   mpi_f08
#pragma once

#include "abi.hpp"

#if __has_include("sentinels.def")
#define TAGLINE_SENTINELS "sentinels.def"
#define TAGLINE_F08_HAS_OWN_SENTINELS true
#else
#define TAGLINE_SENTINELS "libmpi/fortran/common_sentinels.def"
#define TAGLINE_F08_HAS_OWN_SENTINELS false
#endif

// A program may hold these itself. Default visibility makes the library reach them through the GOT.
#pragma GCC visibility push(default)
extern "C" {
#define SENTINEL(name, address, f08_address)
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name being declared
#define SENTINEL_OBJECT(symbol, bytes) extern char symbol[bytes];
#include TAGLINE_SENTINELS
#undef SENTINEL_OBJECT
#undef SENTINEL
}
#pragma GCC visibility pop

namespace tagline::fortran {

struct Sentinel {
  bool is_at(const void* given) const {
    return given == address || (TAGLINE_F08_HAS_OWN_SENTINELS && given == f08_address);
  }

  void* address;
  void* f08_address;
};

#define SENTINEL_OBJECT(symbol, bytes)

struct Sentinels {
#define SENTINEL(name, address, f08_address) Sentinel name;
#include TAGLINE_SENTINELS
#undef SENTINEL
};

// As the loader resolves them for the library that this is compiled into.
constexpr Sentinels visible_sentinels{
#define SENTINEL(name, address, f08_address) {address, f08_address},
#include TAGLINE_SENTINELS  // NOLINT(readability-duplicate-include)
#undef SENTINEL
};

#undef SENTINEL_OBJECT

[[gnu::visibility("hidden")]] extern Sentinels sentinels;

inline void* c_buffer(void* buffer) {
  if (sentinels.in_place.is_at(buffer)) return MPI_IN_PLACE;
  return sentinels.bottom.is_at(buffer) ? MPI_BOTTOM : buffer;
}

inline void* c_memory(void* memory) {
  return sentinels.buffer_automatic.is_at(memory) ? MPI_BUFFER_AUTOMATIC : c_buffer(memory);
}

// A status has the same bytes in both languages. Programs mix the two sentinels up, as C lets them.
inline MPI_Status* c_status(void* status) {
  if (sentinels.status_ignore.is_at(status)) return MPI_STATUS_IGNORE;
  return sentinels.statuses_ignore.is_at(status) ? MPI_STATUSES_IGNORE
                                                 : static_cast<MPI_Status*>(status);
}

inline int* c_weights(int* weights) {
  if (sentinels.unweighted.is_at(weights)) return MPI_UNWEIGHTED;
  return sentinels.weights_empty.is_at(weights) ? MPI_WEIGHTS_EMPTY : weights;
}

}  // namespace tagline::fortran

// For the libraries that stand in for another MPI's Fortran libraries. The first call counts.
extern "C" [[gnu::visibility("default")]] void tagline_adopt_sentinels(
    const tagline::fortran::Sentinels& seen);

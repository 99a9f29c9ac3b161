// What the calls on virtual topologies share.
#pragma once

#include <algorithm>

#include "libmpi/support/comm_making.hpp"
#include "runtime/comm/topologies.hpp"
#include "runtime/construct/split.hpp"

namespace tagline {
namespace arg {

template <class T>
const T& topology(const Comm& comm, const char* kind) {
  const auto* found = dynamic_cast<const T*>(comm.topology.get());
  if (!found) fail(ErrorClass::topology, comm.label(), " has no ", kind, " topology");
  return *found;
}

inline int node(const Comm& comm, int rank) {
  if (!is_peer(comm, rank)) refuse_rank(comm, ErrorClass::rank, "rank", rank);
  return rank;
}

// An array whose length is no count of elements, and so has another error class.
template <class T>
std::span<T> list(T* first, int length, const char* name) {
  if (length < 0) fail(ErrorClass::arg, "the length of ", name, " is negative: ", length);
  return array(first, length, name);
}

}  // namespace arg

// Writes as many of the values as there is room for.
inline void write_list(std::span<const int> values, int* out, int room, const char* name) {
  const int length = std::min(room, static_cast<int>(values.size()));
  std::copy_n(values.begin(), length, arg::list(out, length, name).begin());
}

// Ranks are never reordered: a topology of fewer nodes takes the first ranks.
inline Ref<Comm> first_ranks(Comm& comm, int nodes) {
  return construct::split(comm, comm.rank() < nodes ? 0 : construct::no_color, 0);
}

inline int rank_among_first(const Comm& comm, int nodes) {
  return comm.rank() < nodes ? comm.rank() : MPI_UNDEFINED;
}

}  // namespace tagline

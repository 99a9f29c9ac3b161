// Communicator handles, and the ranks and tags that go with them.
#pragma once

#include "libmpi/support/arguments.hpp"
#include "libmpi/support/guard.hpp"
#include "runtime/comm/comm.hpp"
#include "runtime/engine/world.hpp"

namespace tagline {

template <>
struct HandleTraits<Comm> {
  using Handle = MPI_Comm;
  static constexpr HandleKind kind = HandleKind::comm;
  static constexpr ErrorClass error_class = ErrorClass::comm;
  static constexpr const char* noun = "communicator";
  static Handle null() { return MPI_COMM_NULL; }

  static Comm* predefined(Handle handle) {
    if (usually(handle == MPI_COMM_WORLD)) return world.comm_world();
    return handle == MPI_COMM_SELF ? world.comm_self() : nullptr;
  }
  static std::optional<Handle> predefined_handle(const Comm& comm) {
    if (&comm == world.comm_world()) return MPI_COMM_WORLD;
    if (&comm == world.comm_self()) return MPI_COMM_SELF;
    return std::nullopt;
  }
};

namespace arg {

// "destination 4 is outside MPI_COMM_WORLD (ranks 0-3)"
[[noreturn, gnu::cold, gnu::noinline]] inline void refuse_rank(const Comm& comm,
                                                               ErrorClass error_class,
                                                               const char* role, int rank) {
  fail(error_class, role, " ", rank, " is outside ", comm.is_inter() ? "the remote group of " : "",
       comm.label(), " (ranks 0-", comm.peers().size() - 1, ")");
}

inline bool is_peer(const Comm& comm, int rank) {
  return usually(static_cast<unsigned>(rank) < static_cast<unsigned>(comm.peers().size()));
}

inline int destination(const Comm& comm, int rank) {
  if (is_peer(comm, rank)) return rank;
  if (rank != MPI_PROC_NULL) refuse_rank(comm, ErrorClass::rank, "destination", rank);
  return null_process;
}

inline int source(const Comm& comm, int rank) {
  if (is_peer(comm, rank)) return rank;
  if (rank == MPI_ANY_SOURCE) return any_source;
  if (rank != MPI_PROC_NULL) refuse_rank(comm, ErrorClass::rank, "source", rank);
  return null_process;
}

inline int root(const Comm& comm, int rank) {
  if (!is_peer(comm, rank)) refuse_rank(comm, ErrorClass::root, "root", rank);
  return rank;
}

inline int send_tag(int tag) {
  if (rarely(tag < 0)) fail(ErrorClass::tag, "tag ", tag, " is outside 0-", INT_MAX);
  return tag;
}

inline int receive_tag(int tag) { return tag == MPI_ANY_TAG ? any_tag : send_tag(tag); }

inline Comm& intracommunicator(Comm& comm) {
  if (comm.is_inter()) fail(ErrorClass::comm, "an intercommunicator cannot be used here");
  return comm;
}

}  // namespace arg
}  // namespace tagline

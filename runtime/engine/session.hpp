// A session (MPI 5.0, 11.3): one user of the engine, and the origin of groups.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/engine/world.hpp"
#include "runtime/p2p/send_buffer.hpp"

namespace tagline {

class Session final : public ErrorTarget {
 public:
  static constexpr std::string_view process_sets[] = {"mpi://WORLD", "mpi://SELF"};
  static bool names_world(std::string_view name);
  static bool names_self(std::string_view name);

  // It does not wait for other processes.
  explicit Session(ThreadLevel level);
  // Waits for the session's operations that the program can no longer wait for itself, and for
  // nothing of any other session.
  void finalize();

  bool is_open() const { return is_open_; }
  ThreadLevel thread_level() const { return level_; }
  // Throws for a name that is not one of process_sets.
  Ref<const Group> process_set(std::string_view name);

  // Tells it of a pending request that the program has freed, or of a buffer that it sends through.
  void adopt(Request& request);
  void adopt(p2p::SendBuffer& buffer);

  // What MPI_Session_attach_buffer gave it.
  Ref<p2p::SendBuffer> send_buffer;
  // The value of mpi_memory_alloc_kinds.
  std::string memory_kinds;

 private:
  Services& services_;
  ThreadLevel level_;
  bool is_open_ = true;
  std::vector<Ref<Request>> freed_requests_;
  std::vector<Ref<p2p::SendBuffer>> used_buffers_;
};

}  // namespace tagline

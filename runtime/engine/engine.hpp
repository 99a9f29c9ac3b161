// The one process-wide engine: the connection to the launcher, the UCX worker and the wait loop.
//
// It starts with its first user, the world model or a session, and rests when the last one ends.
// It is torn down only at exit. Ending a session is not collective over the job, so a peer may
// still hold this worker's address, and expects to reach the next session there.
#pragma once

#include "runtime/base/settings.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/comm/comm.hpp"
#include "runtime/failure/monitor.hpp"

namespace tagline {

namespace watch {
class Watch;
}

// The world model needs every process of the job to take part. Sessions do not.
enum class Participation : std::uint8_t { everyone, optional };

class Engine {
 public:
  // These add a user. Only the world model waits for the other processes.
  static Engine& open_for_session();
  static Engine& open_for_world();
  void close();
  void close_session();
  static bool is_open() { return users_ > 0; }
  static bool has_one_user() { return users_ == 1; }
  // Only while it is open.
  static Engine& current() { return *instance_; }

  // Ends the whole job, open or not.
  [[noreturn]] static void abort(int status) noexcept;

  // Ends only this process if the job tolerates that, and otherwise the job.
  [[noreturn]] static void abort_self(int status) noexcept;

  const Job& job() const { return bootstrap_->job(); }
  Bootstrap& bootstrap() { return *bootstrap_; }
  Services& services() { return services_; }

  // The communicators of the world model, whose contexts are the same in every process. Once each.
  Ref<Comm> make_world();
  Ref<Comm> make_self();

  // Waits until every process of the job has started its engine.
  void await_job();
  // Waits, serving peers meanwhile, until every process of the job has come here. After it nobody
  // needs this process any more. It happens in MPI_Finalize, or else at exit. The processes in
  // which a session outlived MPI_Finalize enter it again at exit.
  void finalize_barrier(Participation participation);
  // That of MPI_Finalize, after which the ranks may have a profile to write.
  void finalize_world(Comm& comm_world);

  // What MPI_Buffer_attach gave the process.
  Ref<p2p::SendBuffer> send_buffer;

 private:
  Engine(Participation participation, Ref<Bootstrap> bootstrap,
         const std::vector<int>& earlier_threads, Intranode intranode);
  ~Engine();
  static Engine& open(Participation participation);
  static void suit_containers();
  void rest();
  void wake();

  Ref<Comm> make_predefined(ProcessId first, int size, ContextRange own);
  void begin_fence(Participation participation);
  void await_fence(const Awaited& what);
  bool needs_finalize_barrier() const { return !has_entered_barrier_ || has_had_late_session_; }
  static void at_exit(int status, void* unused);
  static void tear_down();

  static inline constinit Engine* instance_ = nullptr;
  static inline constinit int users_ = 0;

  Settings settings_;
  Ref<Bootstrap> bootstrap_;
  Transport transport_;
  Progress progress_;
  Services services_;
  ContextRange world_contexts_;
  ContextRange self_contexts_;
  Ref<watch::Watch> watch_;
  failure::Monitor failures_;
  int process_;  // A forked child must leave the engine alone.
  bool has_entered_barrier_ = false;
  bool has_had_late_session_ = false;
  bool is_resting_ = false;
  bool is_exiting_ = false;
};

}  // namespace tagline

#include "runtime/engine/world.hpp"

#include "runtime/base/error.hpp"
#include "runtime/base/log.hpp"
#include "runtime/check/hooks.hpp"
#include "runtime/engine/engine.hpp"
#include "runtime/process/connections.hpp"
#include "runtime/process/spawn.hpp"

namespace tagline {

void World::initialize(ThreadLevel level) {
  if (was_initialized()) {
    fail(ErrorClass::other, was_finalized() ? "MPI cannot be initialized again after MPI_Finalize; "
                                              "use MPI_Session_init"
                                            : "MPI is already initialized");
  }
  Engine& engine = Engine::open_for_world();
  comm_world_ = engine.make_world().detach();
  comm_world_->name = "MPI_COMM_WORLD";
  comm_self_ = engine.make_self().detach();
  comm_self_->name = "MPI_COMM_SELF";
  try {
    process::connect_to_parents(*comm_world_, engine.job());
  } catch (const Error& error) {
    if (!engine.services().failures->tolerates_deaths()) throw;
    log_line(text("cannot join the job that has spawned it: ", error.what()));
    Engine::abort_self(1);
  }
  level_ = level;
  main_thread_ = pthread_self();
  if (level == ThreadLevel::multiple) ++engine.services().progress.threaded_users;
  if (check::is_on) {
    check::limit_threads(thread_level_names[static_cast<int>(level)].data(),
                         level <= ThreadLevel::funneled, level == ThreadLevel::serialized);
  }
  stage_ = Stage::running;
}

void World::finalize() {
  if (!comm_world_) fail(ErrorClass::other, "there is no MPI_Init to match this call");
  std::exception_ptr failure;
  for (Comm* comm : {comm_self_, comm_world_}) {
    try {
      comm->attributes.clear(*comm);
    } catch (...) {
      failure = std::current_exception();
    }
  }
  Engine& engine = Engine::current();
  process::Connections::of(engine.services()).finalize(nullptr, Engine::has_one_user());
  engine.finalize_world(*comm_world_);
  if (level_ == ThreadLevel::multiple) --engine.services().progress.threaded_users;
  std::exchange(comm_self_, nullptr)->release();
  std::exchange(comm_world_, nullptr)->release();
  stage_ = Stage::after;
  engine.close();
  if (failure) std::rethrow_exception(failure);
}

bool World::is_main_thread() const { return pthread_equal(main_thread_, pthread_self()) != 0; }

}  // namespace tagline

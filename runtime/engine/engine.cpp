#include "runtime/engine/engine.hpp"

#include <unistd.h>

#include <cstdlib>

#include "runtime/base/error.hpp"
#include "runtime/base/log.hpp"
#include "runtime/base/scoped_state.hpp"
#include "runtime/bootstrap/pmi_client.hpp"
#include "runtime/bootstrap/variables.hpp"
#include "runtime/check/hooks.hpp"
#include "runtime/config.hpp"
#include "runtime/engine/chosen_settings.hpp"
#include "runtime/engine/world.hpp"
#include "runtime/observe/crash.hpp"
#include "runtime/observe/profile/recording.hpp"
#include "runtime/watch/threads.hpp"
#include "runtime/watch/watch.hpp"

namespace tagline {
namespace {

WaitPolicy wait_policy(const Job& job, const Settings& settings) {
  const std::string& crowded = settings.text(Setting::crowded);
  const int neighbours = job.placement.ranks_on_host(job.placement.host_of(job.rank));
  return {crowded == "auto" ? neighbours > job.usable_cores : crowded == "on",
          std::min(settings.number(Setting::spin_microseconds), 3600 * second) * microsecond,
          settings.flag(Setting::window_thread)};
}

// The variables are those by which Open MPI's launcher and Hydra pass the same wish on.
void check_fault_tolerance(const Settings& settings, Bootstrap& bootstrap) {
  const bool is_on = settings.flag(Setting::fault_tolerance);
  const bool is_wanted = is_on || is_among(launcher_text("OMPI_MCA_mpi_ft_enable"), "1 true") ||
                         is_among(launcher_text("MPIR_CVAR_ENABLE_FT"), "1 true");
  if (!is_wanted) return;
  if (bootstrap.descriptor() < 0 || !bootstrap.pmi_client() ||
      !bootstrap.pmi_client()->is_mpiexec()) {
    fail(ErrorClass::other,
         "fault tolerance was asked for, but only Tagline's mpiexec tells ranks of deaths; ",
         "start the job with its --with-ft ulfm");
  }
  if (is_on && settings.flag(Setting::check))
    fail(ErrorClass::other,
         "--check cannot follow a job that loses ranks; leave it or --with-ft out");
  if (is_on && settings.text(Setting::rdma) == "on")
    fail(ErrorClass::other,
         "windows cannot use RDMA in a job that may lose ranks; unset TAGLINE_RDMA");
}

template <class Describe>
class Fence final : public Awaited {
 public:
  Fence(const Bootstrap& bootstrap, Describe describer)
      : bootstrap_(bootstrap), describer_(describer) {}
  void describe(Needs& needs) const override { describer_(needs); }
  int descriptor() const override { return bootstrap_.descriptor(); }

 private:
  const Bootstrap& bootstrap_;
  Describe describer_;
};

}  // namespace

Engine::Engine(Participation participation, Ref<Bootstrap> bootstrap,
               const std::vector<int>& earlier_threads, Intranode intranode)
    : settings_(chosen_settings()),
      bootstrap_(std::move(bootstrap)),
      transport_(*bootstrap_, settings_, std::move(intranode)),
      progress_(transport_, wait_policy(job(), settings_)),
      services_{settings_, progress_, job().rank},
      world_contexts_(services_.contexts.reserve(job().size)),
      self_contexts_(services_.contexts.reserve(1)),
      watch_(make<watch::Watch>(services_, *bootstrap_, earlier_threads, abort)),
      failures_(services_, *watch_),
      process_(getpid()) {
  if (settings_.flag(Setting::check)) check::start(services_, job().size, abort);
  bootstrap_->publish_address(transport_.worker.address());
  if (job().has_own_ipc) bootstrap_->raise(Flag::own_ipc);
  if (job().has_own_network) bootstrap_->raise(Flag::own_network);
  if (participation == Participation::optional) bootstrap_->raise(Flag::has_not_waited);
  failures_.listen();  // Whoever gets past the fence may revoke MPI_COMM_WORLD.
  begin_fence(participation);
  if (settings_.flag(Setting::verbose)) {
    log_line(text("Tagline ", TAGLINE_VERSION, " on ", transport_.worker.description(),
                  progress_.is_crowded() ? ", crowded" : ""));
  }
}

Engine::~Engine() {
  if (check::is_on) check::stop();
}

Engine& Engine::open(Participation participation) {
  if (!instance_) {
    const DefaultProcessState for_libraries;
    const std::vector<int> earlier_threads = watch::list_threads();
    const Ref<Bootstrap> bootstrap = Bootstrap::join(fix_settings());
    set_log_rank(bootstrap->job().rank);
    check_fault_tolerance(chosen_settings(), *bootstrap);
    instance_ =
        new Engine(participation, bootstrap, earlier_threads, Intranode::guess(bootstrap->job()));
    on_exit(at_exit, nullptr);
    if (instance_->settings_.flag(Setting::backtrace))
      observe::report_crashes(bootstrap->job().rank);
  }
  instance_->wake();
  instance_->failures_.listen();
  ++users_;
  return *instance_;
}

Engine& Engine::open_for_session() {
  observe::open_recording(open(Participation::optional).services_);
  return *instance_;
}

Engine& Engine::open_for_world() {
  open(Participation::everyone).await_job();
  suit_containers();
  instance_->transport_.endpoints.admit_own_hosts();
  observe::open_recording(instance_->services_);
  return *instance_;
}

// UCX's transports are chosen before a process knows anything of the others. If some turn out to be
// in containers of their own, all start again with what suits those, unless one is already at work.
void Engine::suit_containers() {
  const Ref<Bootstrap> bootstrap = instance_->bootstrap_;
  if (!bootstrap->is_raised(Flag::own_ipc) && !bootstrap->is_raised(Flag::own_network)) return;
  if (bootstrap->is_raised(Flag::has_not_waited)) return;
  if (!has_one_user())
    fail(ErrorClass::other, "with ranks in containers, no session may be opened during MPI_Init");
  Intranode intranode = Intranode::survey(*bootstrap);
  const std::vector<int> earlier_threads = instance_->watch_->program_threads();
  or_die([&] {
    const DefaultProcessState for_libraries;
    instance_->failures_.rest();
    delete std::exchange(instance_, nullptr);
    instance_ =
        new Engine(Participation::everyone, bootstrap, earlier_threads, std::move(intranode));
  });
  instance_->await_job();
}

// The program is left with no thread but its own.
void Engine::rest() {
  failures_.rest();
  progress_.helper().stop();
  if (is_open()) return failures_.listen();  // That has let another thread in.
  transport_.rest();
  bootstrap_->set_in_use(false);
  bootstrap_->allow_sudden_end(!has_entered_barrier_);
  is_resting_ = true;
  pool.trim();
}

void Engine::wake() {
  if (!std::exchange(is_resting_, false)) return;
  const DefaultProcessState for_libraries;
  const std::vector<int> earlier_threads = watch_->program_threads();
  bootstrap_->set_in_use(true);
  transport_.resume();
  watch_->find_library_threads(earlier_threads);
}

void Engine::close() {
  if (--users_ > 0) return;
  observe::close_recording();
  send_buffer = nullptr;
  is_exiting_ ? tear_down() : rest();
}

void Engine::close_session() {
  has_had_late_session_ = has_entered_barrier_;
  close();
}

Ref<Comm> Engine::make_world() {
  return make_predefined(0, job().size, std::move(world_contexts_));
}

Ref<Comm> Engine::make_self() { return make_predefined(job().rank, 1, std::move(self_contexts_)); }

Ref<Comm> Engine::make_predefined(ProcessId first, int size, ContextRange own) {
  const PeerBases bases(own.base());
  auto comm = make<Comm>(services_, make<Group>(first, size, job().rank), std::move(own), bases);
  comm->learn_bases(bases, {first, comm->own_range().position()});
  return comm;
}

void Engine::begin_fence(Participation participation) {
  if (participation == Participation::optional && bootstrap_->begin_optional_fence()) return;
  bootstrap_->begin_fence();
}

void Engine::await_fence(const Awaited& what) {
  progress_.wait(what, [&] { return bootstrap_->fence_has_ended(); });
}

// Only the launcher knows who is missing.
void Engine::await_job() {
  await_fence(Fence(*bootstrap_, [](Needs& needs) {
    needs.items.push_back({"waiting for the other ranks to start MPI", {}, true});
  }));
}

void Engine::finalize_barrier(Participation participation) {
  if (!needs_finalize_barrier()) return;
  const bool is_repeated = std::exchange(has_entered_barrier_, true);
  wake();
  failures_.listen();
  await_job();
  transport_.endpoints.admit_own_hosts();
  const auto is_done_with_mpi = [] { return users_ == (world.comm_world() ? 1 : 0); };
  if (check::is_on && is_done_with_mpi())
    check::finishing(participation == Participation::everyone);
  bootstrap_->expect_exits();
  watch_->begin_finalize_barrier();
  if (is_repeated) {
    // The others may not come, so only a barrier that excuses them will do.
    bootstrap_->begin_optional_fence();
  } else {
    begin_fence(participation);
  }
  await_fence(Fence(*bootstrap_, [&](Needs& needs) {
    needs.is_final = is_done_with_mpi();
    needs.items.push_back(
        {text(needs.is_final ? "" : "with a session open, ", "waiting for the other ranks")});
  }));
  watch_->end_finalize_barrier();
  // Receives whose requests were freed may still have their data to take in.
  while (progress_.poll()) {
  }
  if (check::is_on && is_done_with_mpi()) check::finished();
}

void Engine::finalize_world(Comm& comm_world) {
  finalize_barrier(Participation::everyone);
  if (!observe::report_at_finalize(comm_world)) return;
  begin_fence(Participation::everyone);
  await_fence(Fence(*bootstrap_, [](Needs& needs) {
    needs.items.push_back({"waiting for rank 0 to write the profile", {}, true});
  }));
}

void Engine::at_exit(int status, void* /*unused*/) {
  if (!instance_ || instance_->process_ != getpid()) return;
  // A later exit handler may be the one that calls MPI_Finalize.
  instance_->is_exiting_ = true;
  // A failing process does not wait for the others.
  if (status != 0 && !instance_->has_entered_barrier_) instance_->bootstrap_->forbid_sudden_end();
  if (is_open()) instance_->progress_.helper().halt();
  if (is_open() || (status != 0 && instance_->needs_finalize_barrier())) return;
  engine_lock.enter();
  engine_lock.call = "exit";
  tear_down();
  engine_lock.leave();
}

void Engine::tear_down() {
  instance_->progress_.helper().stop();
  try {
    if (instance_->needs_finalize_barrier()) flush_streams();
    observe::report_at_exit([] { instance_->finalize_barrier(Participation::optional); });
    instance_->bootstrap_->leave();
  } catch (...) {
    log_line(current_error().what());
  }
  instance_->failures_.rest();
  instance_->progress_.helper().stop();
  delete std::exchange(instance_, nullptr);
  pool.trim();
}

void Engine::abort(int status) noexcept {
  flush_streams();
  if (instance_ && instance_->process_ == getpid()) {
    observe::report_at_abort();
    instance_->bootstrap_->abort(status);
  }
  // The system keeps eight bits, and a failure must not turn into a success.
  _exit(status != 0 && status % 256 == 0 ? 1 : status);
}

void Engine::abort_self(int status) noexcept {
  if (!instance_ || !instance_->failures_.tolerates_deaths()) abort(status);
  flush_streams();
  _exit(status % 256 == 0 ? 1 : status);
}

}  // namespace tagline

#include "runtime/engine/engine.hpp"

#include <unistd.h>

#include <cstdlib>

#include "runtime/base/error.hpp"
#include "runtime/base/log.hpp"
#include "runtime/config.hpp"
#include "runtime/engine/chosen_settings.hpp"
#include "runtime/engine/world.hpp"
#include "runtime/watch/threads.hpp"
#include "runtime/watch/watch.hpp"

namespace tagline {
namespace {

Ref<Bootstrap> join_job(const Settings& settings) {
  Ref<Bootstrap> bootstrap = Bootstrap::join(settings);
  set_log_rank(bootstrap->job().rank);
  return bootstrap;
}

WaitPolicy wait_policy(const Job& job, const Settings& settings) {
  const std::string& crowded = settings.text(Setting::crowded);
  const int neighbours = job.placement.ranks_on_host(job.placement.host_of(job.rank));
  return {crowded == "auto" ? neighbours > job.usable_cores : crowded == "on",
          std::min(settings.number(Setting::spin_microseconds), 3600 * second) * microsecond};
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

Engine::Engine(Attendance attendance)
    : earlier_threads_(watch::list_threads()),
      settings_(fix_settings()),
      bootstrap_(join_job(settings_)),
      transport_(*bootstrap_, settings_),
      progress_(transport_, wait_policy(job(), settings_)),
      services_{settings_, progress_, job().rank},
      world_contexts_(services_.contexts.reserve(job().size)),
      self_contexts_(services_.contexts.reserve(1)),
      watch_(make<watch::Watch>(services_, *bootstrap_, earlier_threads_, abort)),
      process_(getpid()) {
  bootstrap_->publish_address(transport_.address());
  begin_fence(attendance);
  if (settings_.flag(Setting::verbose)) {
    log_line(text("Tagline ", TAGLINE_VERSION, " on ", transport_.description(),
                  progress_.is_crowded() ? ", crowded" : ""));
  }
}

Engine::~Engine() = default;

Engine& Engine::open(Attendance attendance) {
  if (!instance_) {
    instance_ = new Engine(attendance);
    on_exit(at_exit, nullptr);
  }
  if (users_ == 0) instance_->bootstrap_->set_in_use(true);
  ++users_;
  return *instance_;
}

void Engine::close() {
  if (--users_ > 0) return;
  send_buffer = nullptr;
  if (is_exiting_) return tear_down();
  bootstrap_->set_in_use(false);
  pool.trim();
}

void Engine::close_session() {
  has_had_late_session_ = has_met_for_departure_;
  close();
}

Ref<Comm> Engine::make_world() {
  const PeerBases bases(world_contexts_.base());
  return make<Comm>(services_, make<Group>(0, job().size, job().rank), std::move(world_contexts_),
                    bases);
}

Ref<Comm> Engine::make_self() {
  const PeerBases bases(self_contexts_.base());
  return make<Comm>(services_, make<Group>(job().rank, 1, job().rank), std::move(self_contexts_),
                    bases);
}

void Engine::begin_fence(Attendance attendance) {
  if (attendance == Attendance::optional && bootstrap_->begin_optional_fence()) return;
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

void Engine::meet_for_departure(Attendance attendance) {
  if (!owes_meeting()) return;
  const bool has_met = std::exchange(has_met_for_departure_, true);
  bootstrap_->set_in_use(true);
  await_job();
  bootstrap_->expect_departures();
  watch_->begin_meeting();
  if (has_met) {
    // The others may not come, so only a barrier that excuses them will do.
    bootstrap_->begin_optional_fence();
  } else {
    begin_fence(attendance);
  }
  await_fence(Fence(*bootstrap_, [](Needs& needs) {
    needs.is_final = users_ == (world.comm_world() ? 1 : 0);
    needs.items.push_back(
        {text(needs.is_final ? "" : "with a session open, ", "waiting for the other ranks")});
  }));
  watch_->end_meeting();
  // Receives whose requests were freed may still have their data to take in.
  while (progress_.poll()) {
  }
}

void Engine::at_exit(int status, void* /*unused*/) {
  if (!instance_ || instance_->process_ != getpid()) return;
  // A later exit handler may be the one that calls MPI_Finalize.
  instance_->is_exiting_ = true;
  // A failing process does not wait for the others.
  if (is_open() || (status != 0 && instance_->owes_meeting())) return;
  engine_lock.enter();
  engine_lock.call = "exit";
  tear_down();
  engine_lock.leave();
}

void Engine::tear_down() {
  try {
    if (instance_->owes_meeting()) flush_streams();
    instance_->meet_for_departure(Attendance::optional);
    instance_->bootstrap_->leave();
  } catch (...) {
    log_line(current_error().what());
  }
  delete std::exchange(instance_, nullptr);
  pool.trim();
}

void Engine::abort(int status) noexcept {
  flush_streams();
  if (instance_ && instance_->process_ == getpid()) instance_->bootstrap_->abort(status);
  // The system keeps eight bits, and a failure must not turn into a success.
  _exit(status != 0 && status % 256 == 0 ? 1 : status);
}

}  // namespace tagline

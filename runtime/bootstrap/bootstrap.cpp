#include "runtime/bootstrap/bootstrap.hpp"

#include <cstdio>

#include "runtime/base/clock.hpp"
#include "runtime/base/environment.hpp"
#include "runtime/base/log.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/bootstrap/pmi_client.hpp"
#include "runtime/bootstrap/pmix_client.hpp"
#include "runtime/bootstrap/reconnect.hpp"
#include "runtime/bootstrap/singleton.hpp"
#include "runtime/bootstrap/variables.hpp"

namespace tagline {
namespace {

// A rank's child inherits the launcher's variables, and must not take them for its own. So a rank
// records them here. If the child runs a launcher, that one's ranks differ from the record.
constexpr const char* taken_place = "TAGLINE_JOB_TAKEN";

std::string offered_place() {
  std::string place;
  for (const char* variable : {"PMI_RANK", "PMI_SIZE", "PMI_PORT", "PMI_ID", "PMIX_NAMESPACE",
                               "PMIX_RANK", "SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_PROCID"}) {
    place += text(launcher_text(variable), ",");
  }
  return place;
}

std::int64_t count_in(const char* variable) {
  return parse_integer(launcher_text(variable)).value_or(0);
}

// To go on would give as many jobs of one rank, each doing all the work.
void refuse_unknown_launcher() {
  const auto refuse_if = [](const char* size_variable, const auto&... reason) {
    if (count_in(size_variable) < 2) return;
    fail(ErrorClass::other, "this process is one of ", count_in(size_variable), " (", size_variable,
         "), but ", reason..., ". To run each as a job of its own, set TAGLINE_LAUNCHER=none");
  };
  if (std::getenv("PMI_FD")) {
    refuse_if("PMI_SIZE", "the launcher's socket (PMI_FD=", launcher_text("PMI_FD"),
              ") is closed; a wrapper that starts a rank must leave it open");
  }
  refuse_if("SLURM_STEP_NUM_TASKS", "srun gave it no way to find the others; use srun --mpi=pmi2",
            speaks_pmix() ? " or --mpi=pmix" : "");
  for (const char* variable : {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "FLUX_JOB_SIZE"}) {
    // Tagline's mpiexec sets Open MPI's variables too, but only for scripts to read.
    if (std::string_view(variable).starts_with("OMPI") && std::getenv("TAGLINE_JOB_SOCKET"))
      continue;
    refuse_if(variable, "its launcher offers no interface that Tagline speaks; use Tagline's ",
              "mpiexec, or have the launcher offer PMI-1", speaks_pmix() ? " or PMIx" : "");
  }
}

// A wrapper has closed the socket. Or this is the child of a rank, which was given an older copy of
// the rank's environment.
Ref<Bootstrap> below_mpiexec() {
  if (!reconnect::lock_rank()) {
    if (count_in("PMI_SIZE") > 1)
      log_line(text("running as a job of one rank, because another process is rank ",
                    launcher_text("PMI_RANK"), " already"));
    return make<Singleton>();
  }
  if (const auto sockets = reconnect::connect_to_mpiexec()) {
    auto client = PmiClient::on_socket(sockets->pmi, true);
    client->reconnected_watch_socket = sockets->watch;
    return client;
  }
  refuse_unknown_launcher();
  return make<Singleton>();
}

Ref<Bootstrap> find_launcher(const Settings& settings) {
  if (settings.text(Setting::launcher) == "none") return make<Singleton>();
  if (auto client = PmiClient::from_socket()) return client;
  if (launcher_text(taken_place) == offered_place()) return make<Singleton>();
  if (auto client = PmiClient::from_port()) return client;
  if (std::getenv("PMIX_NAMESPACE") && std::getenv("PMIX_RANK")) return join_pmix();
  if (std::getenv("TAGLINE_JOB_SOCKET") && !Bootstrap::is_below_rank()) return below_mpiexec();
  refuse_unknown_launcher();
  return make<Singleton>();
}

}  // namespace

Ref<Bootstrap> Bootstrap::join(const Settings& settings) {
  Ref<Bootstrap> bootstrap = find_launcher(settings);
  if (bootstrap->descriptor() >= 0)
    change_environment({text(taken_place, "=", offered_place())}, "PMI_FD");
  return bootstrap;
}

bool Bootstrap::is_below_rank() { return std::getenv(taken_place) != nullptr; }

std::string Bootstrap::describe(int rank) {
  const bool is_near = job_.placement.host_of(rank) == job_.placement.host_of(job_.rank);
  const std::string host = is_near ? "" : host_name_of(rank);
  return text("rank ", rank, host.empty() ? "" : " on ", host);
}

// UCX cannot tell a peer's death from a fault of the network. After a death it is the launcher that
// should speak first, for it has the cause and the exit status.
void Bootstrap::connection_broke(int rank, std::string_view detail) noexcept {
  constexpr int attempts = 60;
  constexpr timespec pause{.tv_nsec = 50 * millisecond};
  if (expects_exits_) return;
  try {
    for (int attempt = 0; attempt < attempts; ++attempt) {
      if (has_left(rank)) return;
      nanosleep(&pause, nullptr);
    }
    log_line(text("lost the connection from ", own_host_name(), " to ", describe(rank), detail));
  } catch (...) {
    log_line(current_error().what());
  }
  std::fflush(nullptr);
  abort(1);
  std::_Exit(1);
}

void Bootstrap::fail_for_lack_of_address(int rank) {
  fail(ErrorClass::other, "the launcher has no address for rank ", rank,
       "; all ranks of a job must use Tagline");
}

}  // namespace tagline

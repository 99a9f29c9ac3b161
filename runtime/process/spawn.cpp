#include "runtime/process/spawn.hpp"

#include <unistd.h>

#include <climits>

#include "runtime/base/machine.hpp"
#include "runtime/base/path.hpp"
#include "runtime/base/start_keys.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/bootstrap/variables.hpp"
#include "runtime/construct/entry_exchange.hpp"
#include "runtime/process/connect.hpp"
#include "runtime/process/connections.hpp"

namespace tagline::process {
namespace {

// Between two questions to the launcher, whether the children are still on their way.
constexpr Nanoseconds pause = 100 * millisecond;

bool is_runnable(const std::string& path) { return access(path.c_str(), X_OK) == 0; }

// The launcher has a working directory of its own, so all paths go to it in full.
void anchor_paths(ProgramToSpawn& program) {
  std::error_code error;
  const fs::path here = fs::current_path(error);
  if (error) fail(ErrorClass::spawn, "cannot learn the working directory: ", error.message());
  const auto in_full = [&](const std::string& path) -> std::string {
    return path.empty() ? here : here / path;
  };
  auto& hints = program.hints;
  const std::string folder = hints["wdir"] = in_full(hints["wdir"]);
  if (hints.contains("hostfile")) hints["hostfile"] = in_full(hints["hostfile"]);
  if (hints.contains("path")) {
    Words folders = split(hints["path"], ':');
    std::ranges::transform(folders, folders.begin(), in_full);
    hints["path"] = tagline::join(folders, ':');
  }
  std::string& name = program.command.front();
  if (name.find('/') != std::string::npos && !name.starts_with('/') &&
      !is_runnable(text(folder, "/", name)) && is_runnable(name)) {
    name = in_full(name);
  }
}

// Other launchers end the whole job over a missing program, and do not all search alike.
std::string find_program(ProgramToSpawn& program) {
  const std::string& name = program.command.front();
  Words folders;
  if (name.find('/') == std::string::npos) {
    if (program.hints.contains("path")) folders = split(program.hints["path"], ':');
    append(folders, split(launcher_text("PATH"), ':'));
  }
  folders.push_back(program.hints["wdir"]);
  for (const std::string& folder : folders) {
    std::string path = name.starts_with('/') ? name : text(folder, "/", name);
    if (is_runnable(path)) return path;
  }
  fail(ErrorClass::spawn, "cannot run ", name, ": no such program");
}

// Other launchers know nothing of the variables that carry the standard's keys to the program.
void carry_keys_by_env(ProgramToSpawn& program) {
  Words command{"/usr/bin/env"};
  for (const auto& [name, value] : variables_for(program.hints))
    command.push_back(text(name, "=", value));
  std::erase_if(program.hints, [](const auto& hint) { return !variables_for({hint}).empty(); });
  if (command.size() <= 2) return;  // Only maxprocs.
  if (program.command.front().find('=') != std::string::npos) {
    fail(ErrorClass::spawn,
         "this launcher cannot pass info keys to a program with '=' in its path; Tagline's mpiexec "
         "can");
  }
  program.command.insert(program.command.begin(), command.begin(), command.end());
}

void prepare(ProgramToSpawn& program, const PmiClient& launcher, bool has_network) {
  anchor_paths(program);
  if (launcher.is_mpiexec()) return;
  if (!program.hints.contains("host")) {
    if (program.hints.contains("arch")) require_own_architecture(program.hints["arch"]);
    program.command.front() = find_program(program);
    if (!has_network) program.hints["host"] = own_host_name();
  }
  carry_keys_by_env(program);
}

RemoteGroup start_children(Bootstrap& bootstrap, const Comm& comm,
                           std::vector<ProgramToSpawn>& programs) {
  PmiClient* launcher = bootstrap.pmi_client();
  if (!launcher) {
    fail(ErrorClass::spawn, "Tagline cannot spawn through PMIx; start the job with Tagline's ",
         "mpiexec or with Hydra");
  }
  const bool has_network = comm.transport().worker.reaches_other_hosts();
  if (!launcher->is_mpiexec()) {
    std::erase_if(programs, [](const ProgramToSpawn& program) { return program.count == 0; });
  }
  for (ProgramToSpawn& program : programs) prepare(program, *launcher, has_network);
  const auto port = make<Port>(comm.progress());
  const std::string job_id = launcher->spawn(programs, port->name().format(), has_network);
  for (;;) {
    auto children = accept_client(comm, *port, monotonic_now() + pause);
    if (children) return *std::move(children);
    launcher->check_spawned(job_id);
  }
}

void check_total(const std::vector<ProgramToSpawn>& programs) {
  std::int64_t count = 0;
  for (const ProgramToSpawn& program : programs) count += program.count;
  if (count < 1 || count > INT_MAX) fail(ErrorClass::arg, "cannot spawn ", count, " processes");
}

}  // namespace

Ref<Comm> spawn(Bootstrap& bootstrap, Comm& comm, int root,
                FunctionRef<std::vector<ProgramToSpawn>()> read_arguments,
                std::vector<SpawnCount>& counts) {
  std::vector<ProgramToSpawn> programs;
  const std::string bytes = construct::from_root(comm, coll::Kind::process, root, [&] {
    std::string listed;
    programs = read_arguments();
    for (ProgramToSpawn& program : programs) {
      const auto asked = parse_integer(program.hints["maxprocs"]).value_or(program.count);
      listed += bytes_of(SpawnCount{static_cast<int>(asked), program.count});
    }
    check_total(programs);
    return listed;
  });
  for (std::string_view rest = bytes; !rest.empty();) counts.push_back(take<SpawnCount>(rest));
  try {
    return make_intercomm(comm, root, [&] { return start_children(bootstrap, comm, programs); });
  } catch (const Error& error) {
    if (is_loss(error)) throw;
    fail(ErrorClass::spawn, error.what());
  }
}

void connect_to_parents(Comm& world, const Job& job) {
  if (job.parent_port.empty()) return;
  const Ref<Comm> parent = make_intercomm(
      world, 0, [&] { return connect_to_server(world, PortName::parse(job.parent_port), never); });
  parent->name = "MPI_COMM_PARENT";
  Connections::of(world.services()).parent = parent;
}

}  // namespace tagline::process

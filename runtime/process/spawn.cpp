#include "runtime/process/spawn.hpp"

#include <unistd.h>

#include <cerrno>
#include <climits>

#include "runtime/base/machine.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/bootstrap/variables.hpp"
#include "runtime/construct/census.hpp"
#include "runtime/process/connections.hpp"
#include "runtime/process/meeting.hpp"

namespace tagline::process {
namespace {

// Between two questions to the launcher, whether the children are still on their way.
constexpr Nanoseconds pause = 100 * millisecond;

bool is_runnable(const std::string& path) { return access(path.c_str(), X_OK) == 0; }

// The launcher has a working directory of its own, so all paths go to it in full.
void anchor_paths(ProgramToSpawn& program) {
  char here[PATH_MAX];
  if (!getcwd(here, sizeof here)) {
    fail(ErrorClass::spawn, "cannot learn the working directory: ", system_reason(errno));
  }
  const auto in_full = [&](const std::string& path) {
    return path.starts_with('/') ? path : text(here, path.empty() ? "" : "/", path);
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

void prepare(ProgramToSpawn& program, const PmiClient& launcher, bool has_network) {
  anchor_paths(program);
  if (launcher.is_mpiexec() || program.hints.contains("host")) return;
  program.command.front() = find_program(program);
  if (!has_network) program.hints["host"] = own_host_name();
}

Acquaintance start_children(Bootstrap& bootstrap, const Comm& comm,
                            std::vector<ProgramToSpawn>& programs) {
  PmiClient* launcher = bootstrap.pmi_line();
  if (!launcher) {
    fail(ErrorClass::spawn, "Tagline cannot spawn through PMIx; start the job with Tagline's ",
         "mpiexec or with Hydra");
  }
  const bool has_network = comm.transport().reaches_other_hosts();
  if (!launcher->is_mpiexec()) {
    std::erase_if(programs, [](const ProgramToSpawn& program) { return program.count == 0; });
  }
  for (ProgramToSpawn& program : programs) prepare(program, *launcher, has_network);
  const auto port = make<Port>(comm.progress());
  const std::string ticket = launcher->spawn(programs, port->name().format(), has_network);
  for (;;) {
    auto children = receive_client(comm, *port, monotonic_now() + pause);
    if (children) return *std::move(children);
    launcher->check_spawned(ticket);
  }
}

int count_processes(const std::vector<ProgramToSpawn>& programs) {
  std::int64_t count = 0;
  for (const ProgramToSpawn& program : programs) count += program.count;
  if (count < 1 || count > INT_MAX) fail(ErrorClass::arg, "cannot spawn ", count, " processes");
  return static_cast<int>(count);
}

}  // namespace

Ref<Comm> spawn(Bootstrap& bootstrap, Comm& comm, int root,
                FunctionRef<std::vector<ProgramToSpawn>()> read_arguments, int& processes) {
  std::vector<ProgramToSpawn> programs;
  std::string count;
  at_root(comm, root, [&] {
    programs = read_arguments();
    processes = count_processes(programs);
    count = bytes_of(processes);
  });
  construct::broadcast_text(comm, coll::Kind::process, count, root);
  std::string_view rest = count;
  processes = take<int>(rest);
  try {
    return meet(comm, root, [&] { return start_children(bootstrap, comm, programs); });
  } catch (const Error& error) {
    fail(ErrorClass::spawn, error.what());
  }
}

void meet_parents(Comm& world, const Job& job) {
  if (job.parent_port.empty()) return;
  const Ref<Comm> parent =
      meet(world, 0, [&] { return visit(world, PortName::parse(job.parent_port), never); });
  parent->name = "MPI_COMM_PARENT";
  Connections::of(world.services()).parent = parent;
}

}  // namespace tagline::process

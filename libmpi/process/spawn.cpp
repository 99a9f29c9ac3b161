// Starting processes.
#include "runtime/process/spawn.hpp"

#include <algorithm>

#include "libmpi/support/comm_making.hpp"
#include "runtime/base/start_keys.hpp"
#include "runtime/engine/engine.hpp"
#include "runtime/process/connections.hpp"

using namespace tagline;

namespace {

using Programs = std::vector<ProgramToSpawn>;

ProgramToSpawn program_of(const char* command, char** argv, int maxprocs, MPI_Info info) {
  if (maxprocs < 0) fail(ErrorClass::arg, "maxprocs ", maxprocs, " is negative");
  ProgramToSpawn program{{std::string(arg::string(command, "command"))}, maxprocs};
  if (program.command.front().empty()) fail(ErrorClass::arg, "the command is empty");
  for (; argv && *argv; ++argv) program.command.emplace_back(*argv);
  if (const Info* hints = arg::hints(info)) {
    for (const std::string& key : split(text(start_key_names, " env file"), ' ')) {
      const std::string_view value = hints->find(key).value_or("");
      if (!value.empty()) program.hints[key] = value;
    }
  }
  add_key_file(program.hints);
  program.count = settle_count(program.hints, maxprocs);
  return program;
}

int spawn(const MpiFunction& call, int root, MPI_Comm comm, MPI_Comm* intercomm, int* codes,
          FunctionRef<Programs()> read_arguments) {
  return make_comm(call, comm, intercomm, [&](Comm& c) {
    Engine::current().await_job();
    std::vector<process::SpawnCount> counts;
    // The code of a process that "soft" has left out is an error too (MPI 5.0, 11.8.2).
    const auto set_codes = [&](int code) {
      int* next = codes;
      for (const auto [asked, started] : counts) {
        if (codes)
          next = std::fill_n(std::fill_n(next, started, code), asked - started, MPI_ERR_SPAWN);
      }
    };
    try {
      Ref<Comm> children =
          process::spawn(Engine::current().bootstrap(), c,
                         arg::root(arg::intracommunicator(c), root), read_arguments, counts);
      set_codes(MPI_SUCCESS);
      return children;
    } catch (...) {
      set_codes(MPI_ERR_SPAWN);
      throw;
    }
  });
}

}  // namespace

int PMPI_Comm_spawn(const char* command, char* argv[], int maxprocs, MPI_Info info, int root,
                    MPI_Comm comm, MPI_Comm* intercomm, int array_of_errcodes[]) {
  return spawn(fn::Comm_spawn, root, comm, intercomm, array_of_errcodes,
               [&] { return Programs{program_of(command, argv, maxprocs, info)}; });
}

int PMPI_Comm_spawn_multiple(int count, char* array_of_commands[], char** array_of_argv[],
                             const int array_of_maxprocs[], const MPI_Info array_of_info[],
                             int root, MPI_Comm comm, MPI_Comm* intercomm,
                             int array_of_errcodes[]) {
  return spawn(fn::Comm_spawn_multiple, root, comm, intercomm, array_of_errcodes, [&] {
    const auto commands = arg::array(array_of_commands, count, "array_of_commands");
    const auto counts = arg::array(array_of_maxprocs, count, "array_of_maxprocs");
    const auto infos = arg::array(array_of_info, count, "array_of_info");
    Programs programs;
    programs.reserve(count);
    for (int i = 0; i < count; ++i) {
      programs.push_back(
          program_of(commands[i], array_of_argv ? array_of_argv[i] : nullptr, counts[i], infos[i]));
    }
    return programs;
  });
}

// Every call gives the same handle, which is freed once.
int PMPI_Comm_get_parent(MPI_Comm* parent) {
  return guarded(fn::Comm_get_parent, [&] {
    MPI_Comm& result = arg::out(parent, "parent");
    const Ref<Comm> comm = process::Connections::of(Engine::current().services()).parent;
    result = Handles<Comm>::publish_or_null(comm);
    if (comm && Handles<Comm>::has_several(*comm)) Handles<Comm>::withdraw(*comm);
  });
}

PROFILING_ALIASES(process_spawn);

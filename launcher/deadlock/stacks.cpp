#include "launcher/deadlock/stacks.hpp"

#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#include "launcher/system/processes.hpp"
#include "runtime/base/elfutils.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/path.hpp"
#include "runtime/base/text.hpp"

namespace tagline::launcher {

// A stop that is no event of ptrace's holds back a signal, which must still be delivered.
void release_traced(pid_t process, int wait_status) {
  const std::intptr_t signal = wait_status >> 16 == 0 ? WSTOPSIG(wait_status) : 0;
  ptrace(PTRACE_DETACH, process, nullptr, signal);
}

#ifdef TAGLINE_HAS_ELFUTILS

namespace {

bool is_mpi_library(const std::string& path) { return base_name(path).starts_with("libmpi"); }

bool is_systems(const std::string& path) {
  return !path.starts_with('/') || path.starts_with("/usr/lib") || path.starts_with("/lib");
}

// The innermost comes first.
std::vector<CodePlace> frames_of(const Elfutils& tools, pid_t stopped) {
  Dwfl_Callbacks callbacks{};
  callbacks.find_elf = tools.dwfl_linux_proc_find_elf;
  callbacks.find_debuginfo = tools.dwfl_build_id_find_debuginfo;
  const std::unique_ptr<Dwfl, void (*)(Dwfl*)> session(tools.dwfl_begin(&callbacks),
                                                       tools.dwfl_end);
  if (!session || tools.dwfl_linux_proc_report(session.get(), stopped) != 0 ||
      tools.dwfl_report_end(session.get(), nullptr, nullptr) != 0 ||
      tools.dwfl_linux_proc_attach(session.get(), stopped, true) != 0) {
    return {};
  }
  struct Walk {
    const Elfutils& tools;
    Dwarf_Addr addresses[256] = {};
    std::size_t depth = 0;
  } walk{tools};
  const auto visit = [](Dwfl_Frame* frame, void* state) -> int {
    Walk& so_far = *static_cast<Walk*>(state);
    Dwarf_Addr address = 0;
    bool is_exact = false;  // Otherwise it is where a call returns to.
    if (!so_far.tools.dwfl_frame_pc(frame, &address, &is_exact)) return DWARF_CB_ABORT;
    so_far.addresses[so_far.depth++] = is_exact ? address : address - 1;
    return so_far.depth < std::size(so_far.addresses) ? DWARF_CB_OK : DWARF_CB_ABORT;
  };
  tools.dwfl_getthread_frames(session.get(), stopped, visit, &walk);

  std::vector<CodePlace> frames;
  for (std::size_t i = 0; i < walk.depth; ++i) {
    Dwfl_Module* file = tools.dwfl_addrmodule(session.get(), walk.addresses[i]);
    Dwarf_Addr bias = 0;
    if (!file || !tools.dwfl_module_getelf(file, &bias)) continue;
    const std::string path =
        tools.dwfl_module_info(file, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
    if (is_systems(path) && !is_mpi_library(path)) continue;
    const char* symbol = tools.dwfl_module_addrname(file, walk.addresses[i]);
    frames.push_back({path, walk.addresses[i] - bias, symbol ? symbol : ""});
  }
  return frames;
}

// The caller of the outermost frame in MPI, or else the innermost frame that is the program's.
watch::WaitReport whereabouts(const std::vector<CodePlace>& frames) {
  watch::WaitReport where;
  for (const CodePlace& frame : frames) {
    const std::string& symbol = frame.symbol;
    if (is_mpi_library(frame.file)) {
      const std::size_t name = symbol.find("MPI_");
      where = {text("running in ", name <= 1 ? symbol.substr(name) : "MPI")};
    } else if (where.caller.file.empty() && !symbol.starts_with("_ZSt") &&
               !symbol.starts_with("_ZNSt") && !symbol.starts_with("_ZNKSt")) {
      where.caller = frame;
    }
  }
  return where;
}

// Each program, and the child that it is or descends from. A parent comes before its children.
std::map<pid_t, pid_t> find_programs(std::set<pid_t> children) {
  std::map<pid_t, pid_t> child_above;
  std::map<pid_t, pid_t> programs;
  for (const pid_t process : descendants()) {
    const auto above = child_above.find(parent_process(process));
    const pid_t child = child_above[process] = above == child_above.end() ? process : above->second;
    if (!children.contains(child)) continue;
    if (read_file(text("/proc/", process, "/maps")).value_or("").find("/libmpi") ==
        std::string::npos)
      continue;
    programs[process] = child;
    children.erase(child);
  }
  return programs;
}

}  // namespace

std::map<pid_t, watch::WaitReport> locate_programs(const std::set<pid_t>& children) {
  const Elfutils tools{};
  if (tools.missing) return {};
  // All are told at once, since each has to get a core before it can stop.
  std::map<pid_t, pid_t> stopping = find_programs(children);
  std::erase_if(stopping, [](const auto& program) {
    return ptrace(PTRACE_SEIZE, program.first, nullptr, nullptr) != 0 ||
           ptrace(PTRACE_INTERRUPT, program.first, nullptr, nullptr) != 0;
  });
  std::map<pid_t, watch::WaitReport> found;
  const auto examine = [&](const auto& program) {
    // An exit is left for whoever waits for children.
    siginfo_t stop{};
    if (waitid(P_PID, program.first, &stop, WSTOPPED | WEXITED | WNOHANG | WNOWAIT | __WALL) != 0)
      return true;
    if (stop.si_code != CLD_TRAPPED) return stop.si_pid != 0;
    found[program.second] = whereabouts(frames_of(tools, program.first));
    release_traced(program.first, W_STOPCODE(stop.si_status));
    return true;
  };
  // One that sleeps in a driver, as on a dead file server, may never stop.
  for (int rounds = 0; rounds < 100 && !stopping.empty(); ++rounds) {
    usleep(10'000);
    std::erase_if(stopping, examine);
  }
  return found;
}

#else

std::map<pid_t, watch::WaitReport> locate_programs(const std::set<pid_t>& /*children*/) {
  return {};
}

#endif

}  // namespace tagline::launcher

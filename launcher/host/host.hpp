// The interface between a job and the hosts that its processes run on. Only plain data crosses it,
// and no call has a result, so a host may as well be at the far end of a connection.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "launcher/host/binding_policy.hpp"
#include "launcher/system/event_loop.hpp"
#include "runtime/base/environment.hpp"

namespace tagline::watch {
struct WaitReport;
}

namespace tagline::launcher {

// Unique among all the processes of one mpiexec, whatever their job or host.
using ProcessId = int;
using Processes = std::vector<ProcessId>;

// The connections to each process. Over `watch` a rank says what it waits for.
enum class Channel : std::uint8_t { output, error, pmi, watch };
constexpr int channel_count = 4;

constexpr bool is_printed(Channel channel) {
  return channel == Channel::output || channel == Channel::error;
}

// A slot is room for one rank.
struct HostSlots {
  std::string name;
  int slots = 1;
  int max_slots = 0;       // Zero if it takes any number of ranks.
  bool has_slots = false;  // Whether they were written.
  // What a host file may add.
  int ssh_port = 0;
  std::string interface;
  std::string binding;
};
using HostList = std::vector<HostSlots>;

// One part of the command line, between colons.
struct Program {
  Words command;
  int count = 1;
  std::string directory;    // Empty for mpiexec's own.
  std::string search_path;  // Searched before PATH.
  Environment environment;
  HostList hosts;  // Empty for those of the whole run.
};

struct ProcessPlan {
  ProcessId id;
  int rank;
  int program;  // An index into HostPlan::programs.
  bool reads_input;
  std::string host;
};

// One host's part of one job.
struct HostPlan {
  std::vector<Program> programs;
  std::vector<ProcessPlan> processes;
  int job_size = 0;
  std::string abi;
  BindingPolicy binding;
  std::string interface;  // Empty to leave the choice of network to the library.
  bool is_spawned = false;
  bool report_bindings = false;
  bool output_is_terminal = false;

  Processes ids() const {
    Processes all;
    for (const ProcessPlan& process : processes) all.push_back(process.id);
    return all;
  }
};

struct Exit {
  int code = 0;
  int signal = 0;  // Zero unless a signal killed the process.
};

class HostEvents {
 public:
  virtual void received(ProcessId process, Channel channel, std::string_view bytes) = 0;
  virtual void closed(ProcessId process, Channel channel) = 0;
  // Comes after all that the process wrote. Its children may keep its channels open.
  virtual void exited(ProcessId process, Exit exit) = 0;
  // The next piece of what it has recorded for a profile or trace. They come once it has ended.
  virtual void recorded(ProcessId process, std::string_view piece) = 0;
  // No process is left, nor any descendant of one, and all channels are closed.
  virtual void emptied() = 0;
  // These of the planned processes will never run.
  virtual void start_failed(const Processes& processes, int status, const std::string& reason) = 0;
  // A host cannot be reached, or no longer. Nothing more will be heard of its processes.
  virtual void lost(const Processes& processes, const std::string& reason) = 0;
  // A signal that ends jobs has reached a host's own agent.
  virtual void interrupted(int signal, const std::string& reason) = 0;
  // No process of a host catches the signal of signal_if_caught().
  virtual void signal_not_caught() = 0;
  virtual void surveyed(const std::string& host, const Room& room) = 0;
  // The call is empty outside MPI, and the caller if it could not be found.
  virtual void located(ProcessId process, const watch::WaitReport& where) = 0;
  // Something to tell the user.
  virtual void logged(const std::string& message) = 0;

 protected:
  ~HostEvents() = default;
};

class Host {
 public:
  virtual ~Host() = default;

  // Leads to surveyed() or lost() for each of the hosts.
  virtual void survey(const Words& hosts, const BindingPolicy& policy) = 0;
  virtual void start(const HostPlan& plan) = 0;
  virtual void send(ProcessId process, Channel channel, std::string_view bytes) = 0;
  // While output is held, processes that go on printing have to wait.
  virtual void hold_output(bool held) = 0;
  // To every process and its descendants.
  virtual void signal(int signal) = 0;
  // Only to those that catch it.
  virtual void signal_if_caught(int signal) = 0;
  // Sends SIGTERM, and does as kill() once `grace` has passed and all that catch it have ended.
  virtual void terminate(Duration grace) = 0;
  // Leads to located() for each of these, which it stops for a moment.
  virtual void locate(const Processes& processes) = 0;
  // Kills only these, each with its process group. It does lead to exited().
  virtual void kill_only(const Processes& processes) = 0;
  // Leads to emptied(), with no exited() for the processes that it kills.
  virtual void kill() = 0;
};

}  // namespace tagline::launcher

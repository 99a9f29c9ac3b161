// What mpiexec and its agents say to each other. Both ends are the same program, on hosts with one
// byte order.
#pragma once

#include "launcher/host/host.hpp"
#include "runtime/base/wire.hpp"

namespace tagline::launcher {

// Those without a comment are the calls of Host and HostEvents, with their arguments.
enum class MessageType : std::uint8_t {
  heartbeat,  // Both ways.

  start,  // A RemotePlan.
  send,
  hold_output,
  signal,
  kill_only,
  kill,
  input,    // Bytes of standard input, or none at its end. One at a time, after wants_input.
  dismiss,  // The agent may exit.

  received,
  closed,
  exited,
  emptied,  // With the number of starts so far, because it may cross the next one.
  start_failed,
  logged,
  wants_input,
  interrupted,  // The agent itself got this signal.
  signal_not_caught,

  // To the agent, like the second group.
  signal_if_caught,
  terminate,
};

struct RemotePlan {
  HostPlan plan;
  std::string directory;  // mpiexec's own.
  unsigned file_mode_mask = 0;
  // For each program, the variables whose value is to be the agent's own.
  std::vector<Words> host_variables;
};

// An agent needs no names of hosts. The bindings fail to compile once a record gains a member.
auto wire_members(MaybeConst<Program> auto& record) {
  auto& [command, count, directory, search_path, environment, hosts] = record;
  return std::tie(command, count, directory, search_path, environment);
}
auto wire_members(MaybeConst<ProcessPlan> auto& record) {
  auto& [id, rank, program, reads_input, host] = record;
  return std::tie(id, rank, program, reads_input);
}
auto wire_members(MaybeConst<HostPlan> auto& record) {
  auto& [programs, processes, job_size, abi, binding, reports, is_terminal] = record;
  return std::tie(programs, processes, job_size, abi, binding, reports, is_terminal);
}
auto wire_members(MaybeConst<RemotePlan> auto& record) {
  auto& [plan, directory, file_mode_mask, host_variables] = record;
  return std::tie(plan, directory, file_mode_mask, host_variables);
}

inline Channel take_channel(std::string_view& fields) {
  const auto channel = take<Channel>(fields);
  if (static_cast<int>(channel) >= channel_count) throw_malformed();
  return channel;
}

// Throws MalformedMessage unless its parts fit together.
inline RemotePlan take_plan(std::string_view& fields) {
  auto remote = take<RemotePlan>(fields);
  const auto& programs = remote.plan.programs;
  if (remote.plan.binding > Binding::package) throw_malformed();
  if (remote.host_variables.size() != programs.size()) throw_malformed();
  for (const Program& program : programs) {
    if (program.command.empty()) throw_malformed();
  }
  for (const ProcessPlan& process : remote.plan.processes) {
    if (process.program < 0 || process.program >= std::ssize(programs)) throw_malformed();
  }
  return remote;
}

}  // namespace tagline::launcher

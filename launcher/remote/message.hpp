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
  survey,

  // From the agent, like the third group.
  surveyed,
  wants_no_input,  // No rank reads any more.
  recorded,

  locate,   // To the agent.
  located,  // From it.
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
auto wire_members(MaybeConst<CpuChoice> auto& record) {
  auto& [unit, numbers, package] = record;
  return std::tie(unit, numbers, package);
}
auto wire_members(MaybeConst<BindingPolicy> auto& record) {
  auto& [kind, bind, map, per_object, overload, rank_by, order, layout, lists, only, excluded] =
      record;
  return std::tie(kind, bind, map, per_object, overload, rank_by, order, layout, lists, only,
                  excluded);
}
auto wire_members(MaybeConst<Room> auto& record) {
  auto& [mapped_objects, ranked_objects, ranks, failure] = record;
  return std::tie(mapped_objects, ranked_objects, ranks, failure);
}
auto wire_members(MaybeConst<HostPlan> auto& record) {
  auto& [programs, processes, job_size, abi, binding, interface, is_spawned, reports, is_terminal] =
      record;
  return std::tie(programs, processes, job_size, abi, binding, interface, reports, is_terminal);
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

// These throw MalformedMessage unless the parts fit together.
inline void check_policy(const BindingPolicy& policy) {
  const auto check_choices = [](const CpuChoices& choices) {
    for (const CpuChoice& choice : choices) {
      if (choice.package < CpuChoice::any_package) throw_malformed();
      if (std::ranges::any_of(choice.numbers, [](int n) { return n < 0; })) throw_malformed();
    }
  };
  for (const Level level : {policy.bind.level, policy.map.level, policy.rank_by}) {
    if (level < Level::hwthread || level > Level::machine) throw_malformed();
  }
  using Kind = BindingPolicy::Kind;
  if (policy.kind > Kind::listed || (policy.kind == Kind::listed && policy.lists.empty()) ||
      policy.bind.count < (policy.kind == Kind::domains ? 0 : 1) || policy.map.count < 1) {
    throw_malformed();
  }
  std::ranges::for_each(policy.lists, check_choices);
  check_choices(policy.only);
}

inline Room take_room(std::string_view& fields) {
  auto room = take<Room>(fields);
  if (room.mapped_objects < 1 || room.ranked_objects < 1 || room.ranks < Room::unlimited) {
    throw_malformed();
  }
  return room;
}

inline RemotePlan take_plan(std::string_view& fields) {
  auto remote = take<RemotePlan>(fields);
  const auto& programs = remote.plan.programs;
  check_policy(remote.plan.binding);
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

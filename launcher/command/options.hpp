// What a run of mpiexec is to do, once its command line and environment have been read.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "launcher/host/host.hpp"
#include "launcher/system/event_loop.hpp"
#include "runtime/report/report.hpp"

namespace tagline::launcher {

enum class Mapping : std::uint8_t {
  block,   // Neighbouring ranks share a host.
  cyclic,  // Each rank goes to the next host.
  rounds,  // Each host's slots are filled in turn, and then again.
  span,    // Each host in turn gets a rank for each of its packages, or other objects.
};

// What the hosts' topologies have to say before ranks can be placed.
enum class Survey : std::uint8_t { none, caps_slots, sets_slots };

// What starts an agent on another host.
enum class Launcher : std::uint8_t { ssh, fork, slurm, pbs, lsf, grid_engine };

// What a host file or a rank file says of one host alone.
struct HostDetails {
  std::optional<BindingPolicy> binding;
  std::string interface;
  int ssh_port = 0;
};

struct HostOptions {
  HostList list{{"localhost"}};
  Words sequence;  // The host of each rank, if the user has chosen them one by one.
  std::map<std::string, HostDetails> details;  // By host_key().
  Mapping mapping = Mapping::block;
  std::optional<Mapping> ranking;  // If ranks are not numbered in the order of mapping.
  Survey survey = Survey::none;

  bool need_agents = false;
  bool share_input = false;  // Several ranks read it, so none can inherit it.
  Duration timeout{30'000};  // Zero for none.
  Words ssh;
  // Unless the user has named it, it reaches only the allocated hosts, and ssh the others.
  Launcher launcher = Launcher::ssh;
  bool is_launcher_named = false;
  Words scheduler_command;                       // For PBS, it runs at the far end of ssh.
  std::map<std::string, std::string> allocated;  // The scheduler's names, by host_key().
};

struct InputOptions {
  bool is_read_by(int rank) const {
    return is_read_by_all || std::ranges::binary_search(ranks, rank);
  }

  std::vector<int> ranks{0};
  bool is_read_by_all = false;
};

// The strings are patterns; see output_pattern.hpp.
struct OutputOptions {
  bool has_timestamps = false;
  bool has_ranks = false;
  std::string label;
  std::string file;  // Empty for mpiexec's own standard output.
  std::string error_file;
  bool is_copied = false;  // What goes to a file goes to mpiexec's own streams too.
  bool merges_errors = false;
};

struct Options {
  enum class Action : std::uint8_t { run, help, version, info };

  Action action = Action::run;
  std::vector<Program> programs;
  bool fills_room = false;  // The one program's count waits for the survey; see programs_for().
  HostOptions hosts;
  std::string abi = "auto";
  BindingPolicy binding;
  std::string interface;
  bool report_bindings = false;
  bool displays_map = false;
  bool displays_allocation = false;
  bool is_quiet = false;
  bool tolerates_deaths = false;
  InputOptions input;
  OutputOptions output;
  int universe_size = 0;  // Zero for as many as this host has usable CPUs.
  Duration timeout{0};    // Zero for none.
  Duration grace{1000};
  Duration grace_to_save{30'000};  // For ranks that catch a SIGTERM which was sent to mpiexec.
  report::Files report_files;
  Words warnings;
};

// `inherited` is the environment that the programs get unless options change it. These throw a
// Failure.
Options parse_options(const Words& arguments, const Environment& inherited);
// For a program that runs already, and wants to spawn.
Options options_for_singleton(const std::string& program, const Environment& inherited);
// The one program, with a rank for each slot.
std::vector<Program> programs_for(const Options& options, int slots);

}  // namespace tagline::launcher

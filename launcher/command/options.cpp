#include "launcher/command/options.hpp"

#include "launcher/command/allocation.hpp"
#include "launcher/command/command_line.hpp"
#include "launcher/command/foreign_variables.hpp"
#include "launcher/command/host_choice.hpp"
#include "launcher/command/host_list.hpp"
#include "launcher/system/failure.hpp"
#include "runtime/base/error.hpp"

namespace tagline::launcher {
namespace {

void check_size(const Options& options, std::int64_t size) {
  if (size > most_ranks) throw Failure(status::usage, "a job has at most ", most_ranks, " ranks");
  if (const auto& readers = options.input.ranks; !readers.empty() && readers.back() >= size) {
    throw Failure(status::usage, "--stdin ", readers.back(), " is outside the job (ranks 0-",
                  size - 1, ")");
  }
  if (const Words& sequence = options.hosts.sequence;
      !sequence.empty() && size > std::ssize(sequence)) {
    throw Failure(status::usage, "the job has ", size, " ranks, but the rank file, -rankmap or ",
                  "--map-by seq places only ", sequence.size());
  }
}

void put_first(Environment& environment, const char* list, const std::string& directory) {
  std::string& value = environment[list];
  value = value.empty() ? directory : text(directory, ":", value);
}

void assemble_programs(CommandLine& line, const Environment& inherited) {
  Options& options = line.options;
  const Section& all = line.all;
  std::int64_t size = 0;
  for (Section& section : line.sections) {
    Program& program = section.program;
    if (program.directory.empty()) program.directory = all.program.directory;
    if (program.search_path.empty()) program.search_path = all.program.search_path;
    program.environment = rank_environment(inherited, all.changes, section.changes);
    if (!line.prefix.empty()) {
      put_first(program.environment, "PATH", line.prefix + "/bin");
      put_first(program.environment, "LD_LIBRARY_PATH", line.prefix + "/lib");
    }
    check_settings(program.environment, options.warnings);
    StartKeys& keys = section.keys;
    keys.insert(all.keys.begin(), all.keys.end());
    if (options.fills_room && keys.contains("soft")) {
      throw Failure(status::usage, "-soft needs -n with this --map-by");
    }
    program.count = settle_count(keys, program.count);
    if (program.count == 0) throw Failure(status::usage, "-soft leaves a program no ranks");
    program.environment.merge(variables_for(keys));
    size += program.count;
    options.programs.push_back(std::move(program));
  }
  if (!options.fills_room) check_size(options, size);
}

// A job that starts on one of several hosts may spawn on the others, and one that asks for the
// network may name any host.
void open_network(Options& options) {
  for (Program& program : options.programs) {
    if (options.hosts.list.size() > 1) program.environment.try_emplace("TAGLINE_NETWORK", "on");
    options.hosts.need_agents |= settings_in(program.environment).flag(Setting::network);
  }
}

// They are the whole run's, whichever program has named them.
void settle_report_files(Options& options) {
  for (const char* variable : {"TAGLINE_PROFILE", "TAGLINE_TRACE"}) {
    std::string path;
    for (const Program& program : options.programs) {
      if (path.empty()) path = value_of(program.environment, variable);
    }
    if (path.empty()) continue;
    for (Program& program : options.programs) program.environment[variable] = path;
  }
  options.report_files = report::Files::named_in(settings_in(options.programs[0].environment));
  options.report_files.check();
}

// So is this.
void settle_fault_tolerance(Options& options) {
  for (const Program& program : options.programs) {
    options.tolerates_deaths |= settings_in(program.environment).flag(Setting::fault_tolerance);
  }
  if (!options.tolerates_deaths) return;
  for (Program& program : options.programs) {
    program.environment["TAGLINE_FAULT_TOLERANCE"] = "on";
    if (settings_in(program.environment).flag(Setting::check)) {
      throw Failure(status::usage,
                    "--check cannot follow a job that loses ranks; leave it or --with-ft out");
    }
  }
}

// What a rank inherits has placed that rank, and must not place its own jobs too.
Options settle_options(const Words& arguments, const Environment& inherited, bool is_placed) try {
  CommandLine line = read_command_line(arguments, inherited);
  Options& options = line.options;
  if (options.action != Options::Action::run) return options;
  read_mca_options(line);
  read_foreign_variables(line, is_placed ? Environment{} : inherited);
  options.hosts.share_input = options.input.is_read_by_all || options.input.ranks.size() > 1;
  options.hosts.need_agents = options.hosts.share_input;
  choose_hosts(line, inherited);
  assemble_programs(line, inherited);
  open_network(options);
  settle_report_files(options);
  settle_fault_tolerance(options);
  return std::move(options);
} catch (const Error& error) {
  throw Failure(status::usage, error.what());
}

}  // namespace

Options parse_options(const Words& arguments, const Environment& inherited) {
  return settle_options(arguments, inherited, is_part_of_parallel_job(inherited));
}

Options options_for_singleton(const std::string& program, const Environment& inherited) {
  Environment environment = inherited;
  // The program writes those files itself.
  environment.erase("TAGLINE_PROFILE");
  environment.erase("TAGLINE_TRACE");
  return settle_options({"-n", "1", "--", "./" + program}, environment, true);
}

std::vector<Program> programs_for(const Options& options, int slots) {
  Program program = options.programs.front();
  program.count = std::max(slots, 1);  // So that the mapper says why there is no room.
  check_size(options, program.count);
  program.environment[variable_for("maxprocs")] = text(program.count);
  return {program};
}

}  // namespace tagline::launcher

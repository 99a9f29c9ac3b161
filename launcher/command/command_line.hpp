// mpiexec's command line, in the spellings of the standard, Open MPI, Hydra and Intel MPI. Options
// that bear on each other are kept as they were written, and settled later.
#pragma once

#include "launcher/command/given.hpp"
#include "launcher/command/options.hpp"
#include "launcher/command/placement_request.hpp"
#include "launcher/command/rank_environment.hpp"
#include "runtime/base/start_keys.hpp"

namespace tagline::launcher {

// One program and its own options, or the options that hold for all programs.
struct Section {
  Program program;
  bool has_count = false;
  EnvironmentChanges changes;
  Words exported;  // The variables that -x has set.
  StartKeys keys;
  Words host_lists;
  Words host_files;
};

struct LauncherRequest {
  Given name;
  Given command;
  Given arguments;
  Given scheduler;
  Given ssh;  // Unlike `command`, it does not take the place of a scheduler.
  Given ssh_arguments;
  Given default_host_file;
  Given interface;
};

struct CommandLine {
  Options options;
  Section all;
  std::vector<Section> sections;
  PlacementRequest placement;
  LauncherRequest launcher;
  std::map<std::string, Given> mca_parameters;
  std::string prefix;
};

// These throw a Failure or an Error.
CommandLine read_command_line(const Words& arguments, const Environment& inherited);

// What an option is given in order to read itself.
class OptionReader {
 public:
  OptionReader(Words arguments, const Environment& inherited)
      : arguments_(std::move(arguments)), inherited_(inherited) {}

  CommandLine read_all();

  CommandLine line;
  Options& options = line.options;
  Section& own() { return line.sections.back(); }
  Section& first_or_own() { return line.sections.size() == 1 ? line.all : own(); }

  const std::string& option() const { return option_; }
  Given given();
  // For an option whose value must be attached, as in --option=value, and may be left out.
  Given given_or(const char* fallback) { return attached_ ? given() : Given{option_, fallback}; }
  std::string value() { return given().value; }
  // Placement is the whole job's, so a later program may only repeat what an earlier one said.
  void place(Given PlacementRequest::* member, const Given& given);
  void place(Given PlacementRequest::* member) { place(member, given()); }
  void map_by(const std::string& policy);
  // NAME=VALUE, or else NAME with the value in the next argument or in mpiexec's environment. Gives
  // the name.
  std::string set_variable(Section& section, bool value_follows);
  void name_config_file();

 private:
  bool at(std::string_view word) const {
    return next_ < arguments_.size() && arguments_[next_] == word;
  }
  void read_section();
  void read_options();
  void read_option();
  void read_config_file();
  void make_own_options_global();
  void apply_key_file();

  Words arguments_;
  const Environment& inherited_;
  std::size_t next_ = 0;
  std::string option_;
  std::optional<std::string> attached_;  // The value in --option=value.
  Given config_file_;
  bool has_read_config_file_ = false;
};

}  // namespace tagline::launcher

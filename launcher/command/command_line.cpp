#include "launcher/command/command_line.hpp"

#include <utility>

#include "launcher/command/config_file.hpp"
#include "launcher/command/foreign_options.hpp"
#include "launcher/command/option_table.hpp"
#include "launcher/system/failure.hpp"
#include "runtime/base/text_file.hpp"

namespace tagline::launcher {

CommandLine read_command_line(const Words& arguments, const Environment& inherited) {
  return OptionReader(arguments, inherited).read_all();
}

CommandLine OptionReader::read_all() {
  const auto variable = [&](const char* name) {
    const std::string value = value_of(inherited_, name);
    return value.empty() ? Given{} : Given{name, value};
  };
  for (const char* name : {"I_MPI_MPIEXEC_TIMEOUT", "I_MPI_JOB_TIMEOUT", "MPIEXEC_TIMEOUT"}) {
    if (const Given limit = variable(name)) options.timeout = limit.seconds();
  }
  if (const Given size = variable("MPIEXEC_UNIVERSE_SIZE")) options.universe_size = size.count();
  for (;; ++next_) {
    read_section();
    if (options.action != Options::Action::run || !at(":")) return std::move(line);
  }
}

void OptionReader::read_section() {
  line.sections.emplace_back();
  read_options();
  if (options.action != Options::Action::run) return;
  if (at("--")) ++next_;
  Words& command = own().program.command;
  while (next_ < arguments_.size() && !at(":")) command.push_back(arguments_[next_++]);
  if (command.empty() || command.front().empty()) {
    throw Failure(status::usage, "no program to run", line.sections.size() > 1 ? " after ':'" : "",
                  "; see mpiexec --help");
  }
  apply_key_file();
}

void OptionReader::read_options() {
  while (options.action == Options::Action::run) {
    if (next_ < arguments_.size() && arguments_[next_].starts_with('-') && !at("--")) {
      read_option();
    } else if (config_file_ && !has_read_config_file_) {
      read_config_file();
    } else if (has_read_config_file_ && at(":") && !own().has_count) {
      make_own_options_global();  // A line of the file holds only options.
      ++next_;
    } else {
      return;
    }
  }
}

void OptionReader::read_option() {
  const std::string word = arguments_[next_++];
  const std::size_t equals = word.find('=');
  option_ = word.substr(0, equals);
  if (equals != std::string::npos) attached_ = word.substr(equals + 1);
  const std::string name = option_.substr(option_.starts_with("--") ? 2 : 1);
  if (!read_own_option(name, *this) && !read_foreign_option(name, *this)) {
    throw Failure(status::usage, "unknown option ", option_, "; see mpiexec --help");
  }
  if (attached_) throw Failure(status::usage, option_, " takes no value");
}

Given OptionReader::given() {
  if (auto attached = std::exchange(attached_, std::nullopt)) return {option_, *attached};
  if (next_ == arguments_.size()) throw Failure(status::usage, option_, " needs a value");
  return {option_, arguments_[next_++]};
}

void OptionReader::place(Given PlacementRequest::* member, const Given& given) {
  Given& earlier = line.placement.*member;
  if (earlier && earlier.value != given.value && line.sections.size() > 1) {
    given.conflict_with(earlier);
  }
  earlier = given;
}

void OptionReader::map_by(const std::string& policy) {
  std::vector<Given>& policies = line.placement.map_by;
  const Given given{option_, policy};
  if (std::ranges::count(policies, policy, &Given::value) > 0) return;
  if (!policies.empty() && line.sections.size() > 1) given.conflict_with(policies.back());
  policies.push_back(given);
}

std::string OptionReader::set_variable(Section& section, bool value_follows) {
  const Given word = given();
  const std::size_t equals = word.value.find('=');
  if (word.value.empty() || equals == 0) word.refuse("NAME=VALUE");
  std::string name = word.value.substr(0, equals);
  if (equals != std::string::npos) {
    section.changes.values[name] = word.value.substr(equals + 1);
  } else if (value_follows) {
    section.changes.values[name] = value();
  } else if (inherited_.contains(name)) {
    section.changes.values[name] = inherited_.at(name);
  } else {
    options.warnings.push_back(text(option_, " ", name, ": no such variable is set"));
  }
  return name;
}

void OptionReader::name_config_file() {
  if (config_file_) throw Failure(status::usage, "there can be only one ", option_);
  config_file_ = given();
}

// The file takes the place of the rest of the command line.
void OptionReader::read_config_file() {
  const auto& [option, path] = config_file_;
  if (next_ < arguments_.size()) {
    throw Failure(status::usage, option, " names the programs, but '", arguments_[next_],
                  "' follows");
  }
  has_read_config_file_ = true;
  make_own_options_global();
  append(arguments_, parse_config_file(read_text_file(path, "configuration file"), path));
}

// For options that stand beside no program.
void OptionReader::make_own_options_global() {
  Program& program = own().program;
  if (!program.directory.empty()) line.all.program.directory = std::exchange(program.directory, "");
  if (!program.search_path.empty()) {
    line.all.program.search_path = std::exchange(program.search_path, "");
  }
  for (const std::string& name : std::exchange(own().exported, {})) {
    if (auto entry = own().changes.values.extract(name)) {
      line.all.changes.values[name] = entry.mapped();
    }
  }
}

// Options win over the file.
void OptionReader::apply_key_file() {
  StartKeys& keys = own().keys;
  if (line.sections.size() == 1) keys.insert(line.all.keys.begin(), line.all.keys.end());
  add_key_file(keys);
  Program& program = own().program;
  if (program.directory.empty()) program.directory = value_of(keys, "wdir");
  if (program.search_path.empty()) program.search_path = value_of(keys, "path");
  Section& section = first_or_own();
  if (!section.host_lists.empty() || !section.host_files.empty()) return;
  if (keys.contains("host")) {
    section.host_lists = {keys.at("host")};
  } else if (keys.contains("hostfile")) {
    section.host_files = {keys.at("hostfile")};
  }
}

}  // namespace tagline::launcher

#include "launcher/job/job_spec.hpp"

#include "launcher/command/host_list.hpp"
#include "launcher/command/rank_environment.hpp"
#include "launcher/system/failure.hpp"
#include "runtime/bootstrap/pmi_wire.hpp"

namespace tagline::launcher {
namespace {

using Pairs = std::map<std::string, std::string>;

// One program's lines. Only Tagline's own library writes them with escapes.
class Block {
 public:
  explicit Block(const PmiServer::Request& lines) : lines_(lines) {}

  bool is_escaped() const { return lines_.contains("escaped"); }

  std::string value(const std::string& key) const {
    const auto found = lines_.find(key);
    if (found == lines_.end()) throw Failure(status::usage, "the request to spawn has no ", key);
    return is_escaped() ? pmi::unescape(found->second) : found->second;
  }

  int count(const std::string& key) const {
    const auto number = lines_.contains(key) ? parse_integer(value(key)).value_or(-1) : 0;
    if (number >= 0 && number <= most_ranks) return static_cast<int>(number);
    throw Failure(status::usage, key, " ", value(key), " is not a number from 0 to ", most_ranks);
  }

  Pairs pairs(const char* kind) const {
    Pairs all;
    for (int i = count(text(kind, "_num")) - 1; i >= 0; --i) {
      all.emplace(value(text(kind, "_key_", i)), value(text(kind, "_val_", i)));
    }
    return all;
  }

 private:
  const PmiServer::Request& lines_;
};

Environment environment_of(const Program& parent, const std::string& assignments) {
  EnvironmentChanges changes;
  for (const std::string& line : split(assignments, '\n')) {
    if (line.empty()) continue;
    const std::size_t equals = line.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw Failure(status::usage, "'", line, "' in the info key env is not NAME=VALUE");
    }
    changes.values[line.substr(0, equals)] = line.substr(equals + 1);
  }
  Environment environment = rank_environment(parent.environment, {}, changes);
  environment.erase("TAGLINE_LAUNCHER");  // It would keep the children from finding their parent.
  environment.insert_or_assign("PMI_SPAWNED", text(1));
  settings_in(environment);
  return environment;
}

Program program_in(const Block& block, const Program& parent) {
  Pairs hints = block.pairs("info");
  Program program{.command = {block.value("execname")},
                  .count = block.count("nprocs"),
                  .directory = hints.contains("wdir") ? hints["wdir"] : parent.directory,
                  .search_path = hints.contains("path") ? hints["path"] : parent.search_path,
                  .environment = environment_of(parent, hints["env"])};
  for (int i = 1; i <= block.count("argcnt"); ++i) {
    program.command.push_back(block.value(text("arg", i)));
  }
  program.hosts = merged(hosts_named_in(hints));
  program.environment.merge(variables_for(hints));
  return program;
}

// For a parent that can reach no other host.
void confine(Program& program, const std::string& host) {
  for (const HostSlots& named : program.hosts) {
    if (host_key(named.name) == host_key(host)) continue;
    throw Failure(status::usage, "cannot spawn on ", named.name,
                  ", because this job uses no network; start it with TAGLINE_NETWORK=on");
  }
  program.hosts = {{host}};
}

}  // namespace

JobSpec read_spawn_request(const std::vector<PmiServer::Request>& blocks, const Program& parent,
                           const std::string& parent_host) {
  JobSpec spec;
  std::int64_t size = 0;
  for (const PmiServer::Request& lines : blocks) {
    const Block block(lines);
    spec.is_watched = block.is_escaped();
    spec.values.merge(block.pairs("preput"));
    size += spec.programs.emplace_back(program_in(block, parent)).count;
  }
  if (size < 1 || size > most_ranks) {
    throw Failure(status::usage, "a job has from 1 to ", most_ranks, " ranks, not ", size);
  }
  if (value_of(spec.values, pmi::parent_network_key) != "1") {
    for (Program& program : spec.programs) confine(program, parent_host);
  }
  return spec;
}

}  // namespace tagline::launcher

#include "tests/fuzz/parsers.hpp"

#include <stdexcept>

#include "launcher/command/allocation.hpp"
#include "launcher/command/config_file.hpp"
#include "launcher/command/host_list.hpp"
#include "launcher/command/options.hpp"
#include "launcher/command/rank_file.hpp"
#include "launcher/job/job_spec.hpp"
#include "launcher/remote/link.hpp"
#include "launcher/system/pipes.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/base/start_keys.hpp"
#include "runtime/bootstrap/placement.hpp"
#include "runtime/bootstrap/pmi_wire.hpp"
#include "runtime/config.hpp"
#include "runtime/process/port_name.hpp"
#include "runtime/watch/description.hpp"
#include "runtime/watch/snapshot.hpp"

namespace tagline::fuzz {
namespace {

using namespace launcher;

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

// Refusing is the parser's right, but only with its own kind of exception.
template <class Refusal, void parse(std::string_view)>
bool unless(std::string_view input) {
  try {
    parse(input);
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

// Options and requests to spawn can name a host file. None outside the working directory is read.
void refuse_paths(std::string_view input) {
  if (pmi::unescape(input).find('/') != std::string::npos) throw Failure(status::usage, "a path");
}

void require_safe(const HostList& hosts) {
  for (const HostSlots& host : merged(hosts)) {
    require(is_host_name(host.name) && host.name[0] != '-', "a host name is no option");
    require(host.name.find_first_of(" \t\n;&|$`'\"\\<>(){}*?") == std::string::npos,
            "a host name means nothing to a shell");
    require(host.slots >= 1 && host.slots <= most_ranks, "a host has slots");
  }
}

void host_file(std::string_view input) { require_safe(parse_host_file(input, "hosts")); }

void rank_file(std::string_view input) {
  for (const RankPlace& place : parse_rank_file(input, "ranks", CpuChoice::Unit::core, {{"a"}})) {
    require_safe({{place.host}});
  }
}

// The node list, a line break, and the tasks on each node.
void allocation(std::string_view input) {
  Words lines = split(input, '\n');
  lines.resize(2);
  require_safe(slurm_allocation({{"SLURM_JOB_ID", "1"},
                                 {"SLURM_JOB_NODELIST", lines[0]},
                                 {"SLURM_TASKS_PER_NODE", lines[1]}}));
}

// One argument a line.
void options(std::string_view input) {
  refuse_paths(input);
  const Options options = parse_options(split(input, '\n'), {{"HOME", "home"}});
  if (options.action != Options::Action::run) return;
  require(!options.programs.empty(), "there is a program");
  require_safe(options.hosts.list);
  for (const Program& program : options.programs) {
    require(!program.command.empty() && program.count >= 1, "a program has a name and ranks");
    require_safe(program.hosts);
  }
}

void config_file(std::string_view input) {
  const Words arguments = parse_config_file(input, "programs");
  require(!arguments.empty(), "there is a program");
  require(join(arguments, ' ').find('\0') == std::string::npos, "no argument is cut short");
}

void key_file(std::string_view input) {
  StartKeys keys = parse_key_file(input, "keys");
  const int count = settle_count(keys, 100);
  require(count >= 0 && count <= 100, "soft allows at most maxprocs");
}

// It is accepted if some setting other than a text takes it.
bool setting(std::string_view input) {
  bool is_accepted = false;
  for (std::size_t i = 0; i < setting_definitions().size(); ++i) {
    Settings settings;
    try {
      settings.set(static_cast<Setting>(i), input);
    } catch (const Error&) {
      continue;
    }
    require(settings.number(static_cast<Setting>(i)) >= 0, "no number is negative");
    is_accepted = is_accepted || setting_definitions()[i].kind != SettingKind::text;
  }
  return is_accepted;
}

void port_name(std::string_view input) {
  const std::string name = process::PortName::parse(input).format();
  require(name.size() <= process::PortName::longest, "a port's name fits every ABI");
  require(process::PortName::parse(name).format() == name, "a port's name survives a round trip");
}

bool process_mapping(std::string_view input) {
  constexpr int size = 37;
  const auto placement = Placement::from_mapping(input, size);
  for (int rank = 0; placement && rank < size; ++rank) {
    const int neighbours = placement->ranks_on_host(placement->host_of(rank));
    require(neighbours >= 1 && neighbours <= size, "a rank's host has ranks");
  }
  return placement.has_value();
}

bool pmi_reply(std::string_view input) {
  require(pmi::unescape(pmi::escape(input)) == input, "escapes can be undone");
  require(pmi::unescape(pmi::field(input, "msg").value_or("")).size() <= input.size(),
          "a field is part of its line");
  return pmi::succeeded(input);
}

struct Launcher final : PmiServer::Owner {
  void reply(int /*rank*/, std::string_view line) override {
    require(line.find('\n') == line.size() - 1, "a reply is one line");
  }
  void aborted(int /*rank*/, int /*exit_code*/) override {}
  void broken(int /*rank*/, const std::string& /*what*/) override { is_broken = true; }
  int spawn(int /*rank*/, const std::vector<PmiServer::Request>& blocks) override {
    for (const Program& program : read_spawn_request(blocks, {}, "localhost").programs) {
      require_safe(program.hosts);
    }
    return 1;
  }
  void check_spawned(int /*job*/) override {}

  bool is_broken = false;
};

// Two ranks speak in turns, which '|' separates.
void pmi_requests(std::string_view input) {
  refuse_paths(input);
  Launcher launcher;
  PmiServer::Names names;
  PmiServer server(launcher, {.name = "job", .program_of_rank = {0, 0}}, names);
  int rank = 1;
  for (const std::string& sequence : split(input, '|')) server.receive(rank = 1 - rank, sequence);
  server.depart(rank);
  if (launcher.is_broken) throw Failure(status::failed, "broken");
}

struct Receiver final : Link::Listener {
  void on_message(MessageType type, std::string_view fields) override {
    if (type == MessageType::start) {
      const std::string first = serialize(take_plan(fields));
      std::string_view again = first;
      require(serialize(take_plan(again)) == first, "a plan survives a round trip");
    } else {
      take<Processes>(fields);
      require(static_cast<int>(take_channel(fields)) < channel_count, "a channel exists");
      take<std::string_view>(fields);
    }
  }
  void broke(const std::string& /*reason*/) override { is_broken = true; }

  bool is_broken = false;
};

// What mpiexec hears from another host. A leading '!' stands for the agent's greeting.
bool host_link(std::string_view input) {
  const std::string bytes = input.starts_with('!') ? text("tagline-agent version ", TAGLINE_VERSION,
                                                          "\n", input.substr(1))
                                                   : std::string(input);
  EventLoop loop;
  Receiver receiver;
  Link link(loop, receiver, Link::End::mpiexec);
  DescriptorPair ends = make_sockets();
  Descriptor output = duplicate(ends.ours.get());
  link.open(std::move(ends.ours), std::move(output), Duration::zero());
  constexpr std::size_t piece = 4001;
  for (std::size_t at = 0; at < bytes.size() && !receiver.is_broken; at += piece) {
    const std::size_t length = std::min(piece, bytes.size() - at);
    require(write(ends.theirs.get(), &bytes[at], length) > 0, "the socket takes a piece");
    link.drain();
  }
  require(link.last_login_line().size() <= 200, "a host's last line is short");
  return link.is_greeted() && !receiver.is_broken;
}

void snapshot(std::string_view input) {
  const watch::Snapshot first = watch::decode(input);
  require(watch::encode(first).size() == input.size(), "a snapshot keeps its length");
}

// A rank that is named twice counts once.
void survey(std::string_view input) {
  std::string_view rest = input;
  const auto read = take<watch::Survey>(rest);
  require(serialize(read).size() + rest.size() <= input.size(), "a survey does not grow");
}

constexpr Parser table[] = {
    {"allocation", unless<Failure, allocation>},
    {"config_file", unless<Failure, config_file>},
    {"host_file", unless<Failure, host_file>},
    {"host_link", host_link},
    {"key_file", unless<Error, key_file>},
    {"options", unless<Failure, options>},
    {"pmi_reply", pmi_reply},
    {"pmi_requests", unless<Failure, pmi_requests>},
    {"port_name", unless<Error, port_name>},
    {"process_mapping", process_mapping},
    {"rank_file", unless<Failure, rank_file>},
    {"setting", setting},
    {"snapshot", unless<Error, snapshot>},
    {"survey", unless<Error, survey>},
};

}  // namespace

std::span<const Parser> parsers() { return table; }

}  // namespace tagline::fuzz

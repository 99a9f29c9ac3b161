#include "launcher/job/pmi_server.hpp"

#include <algorithm>
#include <utility>

#include "launcher/system/failure.hpp"
#include "runtime/base/assert.hpp"
#include "runtime/base/text.hpp"
#include "runtime/base/words.hpp"
#include "runtime/bootstrap/pmi_wire.hpp"

namespace tagline::launcher {
namespace {

// These include the NUL. MPICH's client crashes if values may be longer.
constexpr std::size_t name_limit = 256;
constexpr std::size_t key_limit = 64;
constexpr std::size_t value_limit = 1024;
constexpr std::size_t line_limit = 64 * 1024;
// Of one rank's requests that wait for an answer, the lines of a request to spawn among them.
constexpr std::size_t reply_backlog_limit = 16 << 20;

// Pairs are split at their first '='. A value may hold spaces, so it reaches to the end of the
// line.
std::map<std::string, std::string> parse(std::string_view line) {
  std::map<std::string, std::string> pairs;
  while (!line.empty()) {
    const std::size_t end = line.starts_with("value=") ? line.size() : line.find(' ');
    const std::string_view pair = line.substr(0, end);
    if (const std::size_t equals = pair.find('='); equals != std::string_view::npos) {
      pairs.emplace(pair.substr(0, equals), pair.substr(equals + 1));
    }
    line.remove_prefix(std::min(pair.size() + 1, line.size()));
  }
  return pairs;
}

}  // namespace

PmiServer::PmiServer(Owner& owner, Layout layout, Names& names)
    : owner_(owner),
      layout_(std::move(layout)),
      names_(names),
      clients_(layout_.program_of_rank.size()),
      values_(std::move(layout_.values)) {
  // An empty mapping tells clients to find out by themselves.
  const bool fits = layout_.process_mapping.size() < value_limit;
  values_["PMI_process_mapping"] = fits ? layout_.process_mapping : "";
}

void PmiServer::receive(int rank, std::string_view bytes) {
  Client& client = clients_[rank];
  if (client.is_ignored) return;
  std::string& partial = client.partial_line;
  for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos;) {
    if (partial.size() + end > line_limit || client.backlog > reply_backlog_limit) break;
    client.backlog += partial.size() + end + sizeof(Request);
    take_line(rank, std::exchange(partial, {}).append(bytes.substr(0, end)));
    bytes.remove_prefix(end + 1);
  }
  if (partial.append(bytes).size() > line_limit || client.backlog > reply_backlog_limit) {
    partial.clear();
    client.is_ignored = true;
    return owner_.broken(rank, "wrote something other than PMI to the descriptor in PMI_FD");
  }
  serve(rank);
  while (may_release_barrier()) release_barrier();
  check_barrier();
}

void PmiServer::depart(int rank, bool has_died) {
  if (std::exchange(clients_[rank].departed, true)) return;
  clients_[rank].has_died = has_died;
  departed_.push_back(rank);
  values_.emplace(text("tagline-left-", rank), "1");  // For peers whose connection to it breaks.
  while (may_release_barrier()) release_barrier();
  check_barrier();
}

// What a request says of the rank's state counts at once, even if its answer has to wait.
void PmiServer::take_line(int rank, std::string_view line) {
  Client& client = clients_[rank];
  if (client.in_spawn_block || line == "mcmd=spawn") return take_spawn_line(rank, line);
  if (line.empty()) return;
  Request request = parse(line);
  const std::string& command = request["cmd"];
  if (command == "abort") {
    return owner_.aborted(rank, static_cast<int>(parse_integer(request["exitcode"]).value_or(1)));
  }
  if (command == "get" && request["now"] == "1") {
    return owner_.reply(rank, text("cmd=", get(request), "\n"));
  }
  if (command == "init" && request["pmi_version"] == "1") {
    if (std::exchange(client.open, true)) {
      return owner_.broken(rank, "started an MPI program after one that did not call MPI_Finalize");
    }
  } else if (command == "finalize") {
    client.open = false;
    client.finalized = true;
  }
  client.unanswered.push_back(std::move(request));
}

// A spawn request has a block of lines for each program, and gets one answer after the last.
void PmiServer::take_spawn_line(int rank, std::string_view line) {
  Client& client = clients_[rank];
  const bool begins_block = !std::exchange(client.in_spawn_block, line != "endcmd");
  // An answer to an earlier request may have taken the blocks meanwhile.
  if (begins_block || client.spawn_blocks.empty()) client.spawn_blocks.emplace_back();
  Request& block = client.spawn_blocks.back();
  if (const std::size_t equals = line.find('='); equals != std::string_view::npos) {
    block.emplace(line.substr(0, equals), line.substr(equals + 1));
  } else if (line == "endcmd" && block["spawnssofar"] == block["totspawns"]) {
    client.unanswered.push_back({{"cmd", "spawn"}});
  }
}

void PmiServer::serve(int rank) {
  Client& client = clients_[rank];
  while (!client.in_barrier && !client.unanswered.empty()) {
    Request request = std::move(client.unanswered.front());
    client.unanswered.pop_front();
    if (request["cmd"] == "barrier_in") {
      client.in_barrier = true;
      client.excuses_departed = request["optional"] == "1";
      waiting_.push_back(rank);
    } else if (const std::string line = answer(rank, request); !line.empty()) {
      owner_.reply(rank, text("cmd=", line, "\n"));
    } else {
      owner_.broken(rank, text("sent a request that PMI-1 does not have: cmd=",
                               request["cmd"].substr(0, key_limit)));
    }
  }
  if (client.unanswered.empty() && client.spawn_blocks.empty()) client.backlog = 0;
}

bool PmiServer::needs_everyone(int rank) const {
  return !clients_[rank].departed && !clients_[rank].excuses_departed;
}

std::optional<int> PmiServer::missed_rank() const {
  const auto found = std::ranges::find_if(
      departed_, [&](int rank) { return !clients_[rank].in_barrier && !clients_[rank].has_died; });
  return found == departed_.end() ? std::nullopt : std::optional(*found);
}

// A process that uses only sessions does not need the ranks that have left.
bool PmiServer::may_release_barrier() const {
  if (waiting_.size() == clients_.size()) return true;
  if (waiting_.empty() || waiting_.size() + departed_.size() < clients_.size()) return false;
  const auto is_settled = [](const Client& client) { return client.in_barrier || client.departed; };
  return std::all_of(clients_.begin(), clients_.end(), is_settled) &&
         (!missed_rank() ||
          std::ranges::none_of(waiting_, [&](int rank) { return needs_everyone(rank); }));
}

void PmiServer::release_barrier() {
  has_passed_barrier_ = true;
  for (const int rank : std::exchange(waiting_, {})) {
    TAGLINE_ASSERT(clients_[rank].in_barrier);
    clients_[rank].in_barrier = false;
    owner_.reply(rank, "cmd=barrier_out\n");
    serve(rank);
  }
}

void PmiServer::check_barrier() {
  if (waiting_.empty() || departed_.empty()) return;
  const auto absent = missed_rank();
  const auto stuck = std::find_if(waiting_.begin(), waiting_.end(),
                                  [&](int rank) { return needs_everyone(rank); });
  if (!absent || stuck == waiting_.end()) return;
  owner_.broken(*absent, text(clients_[*absent].finalized ? "has left the job"
                                                          : "left without calling MPI_Init",
                              ", but rank ", *stuck, " waits for it to start MPI"));
}

std::string PmiServer::answer(int rank, Request& request) {
  const std::string& command = request["cmd"];
  if (command == "put") return put(request);
  if (command == "get") return get(request);
  if (command == "init") {
    return text("response_to_init pmi_version=1 pmi_subversion=1 rc=",
                request["pmi_version"] == "1" ? 0 : -1);
  }
  if (command == "get_maxes") {
    return text("maxes kvsname_max=", name_limit, " keylen_max=", key_limit,
                " vallen_max=", value_limit);
  }
  if (command == "get_my_kvsname") return text("my_kvsname kvsname=", layout_.name);
  if (command == "get_appnum") return text("appnum appnum=", layout_.program_of_rank[rank]);
  if (command == "get_universe_size") return text("universe_size size=", layout_.universe_size);
  if (command == "finalize") return "finalize_ack";
  if (is_among(command, "spawn spawn_status")) return spawn(rank, request);
  if (is_among(command, "publish_name unpublish_name lookup_name")) return serve_name(request);
  return "";
}

std::string PmiServer::spawn(int rank, Request& request) {
  try {
    const int job = request["cmd"] == "spawn"
                        ? owner_.spawn(rank, std::exchange(clients_[rank].spawn_blocks, {}))
                        : static_cast<int>(parse_integer(request["job"]).value_or(-1));
    owner_.check_spawned(job);
    return text("spawn_result rc=0 job=", job);
  } catch (const Failure& failure) {
    const std::string_view reason = failure.what();
    return text("spawn_result rc=-1 msg=", pmi::escape(reason.substr(0, value_limit)));
  }
}

std::string PmiServer::serve_name(Request& request) {
  const std::string& service = request["service"];
  if (request["cmd"] == "publish_name") {
    const bool is_new = names_.try_emplace(service, request["port"]).second;
    return is_new ? "publish_result rc=0" : "publish_result rc=-1 msg=already_published";
  }
  const bool looks_up = request["cmd"] == "lookup_name";
  const auto found = names_.find(service);
  if (found == names_.end()) {
    return text(looks_up ? "lookup" : "unpublish", "_result rc=-1 msg=service_not_found");
  }
  if (looks_up) return text("lookup_result rc=0 port=", found->second);
  names_.erase(found);
  return "unpublish_result rc=0";
}

std::string PmiServer::put(Request& request) {
  const std::string& key = request["key"];
  if (request["kvsname"] != layout_.name) return "put_result rc=-1 msg=unknown_kvsname";
  if (key.empty() || key.size() >= key_limit) return "put_result rc=-1 msg=invalid_key";
  if (request["value"].size() >= value_limit) return "put_result rc=-1 msg=value_too_long";
  values_[key] = std::move(request["value"]);
  return "put_result rc=0";
}

std::string PmiServer::get(Request& request) const {
  if (request["kvsname"] != layout_.name) return "get_result rc=-1 msg=unknown_kvsname";
  const auto found = values_.find(request["key"]);
  if (found == values_.end()) return "get_result rc=-1 msg=key_not_found";
  return text("get_result rc=0 value=", found->second);
}

}  // namespace tagline::launcher

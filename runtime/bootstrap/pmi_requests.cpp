// PMI-1's requests that reach beyond the job: spawning, and the name service.
#include "runtime/base/error.hpp"
#include "runtime/bootstrap/pmi_client.hpp"
#include "runtime/bootstrap/pmi_wire.hpp"

namespace tagline {
namespace {

// What mpiexec takes in one line of a spawn request, and Slurm in one request of any other kind.
constexpr std::size_t longest_spawn_line = 60'000;
constexpr std::size_t longest_name_request = 1023;

// One program's lines of a spawn request. Only mpiexec undoes escapes.
class SpawnBlock {
 public:
  explicit SpawnBlock(bool escapes) : escapes_(escapes) {
    if (escapes) add("escaped", "1");
  }

  void add(const std::string& key, const Piece& piece) {
    const std::string value = escapes_ ? pmi::escape(text(piece), "\n") : text(piece);
    if (value.find('\n') != std::string::npos) {
      fail(ErrorClass::spawn, "this launcher cannot pass on a line break; Tagline's mpiexec can");
    }
    if (value.size() > longest_spawn_line) {
      fail(ErrorClass::spawn, "an argument has more than ", longest_spawn_line, " bytes");
    }
    lines_ += text(key, "=", value, "\n");
  }

  void add_pairs(const char* kind, const std::map<std::string, std::string>& pairs) {
    add(text(kind, "_num"), pairs.size());
    int number = 0;
    for (const auto& [key, value] : pairs) {
      add(text(kind, "_key_", number), key);
      add(text(kind, "_val_", number++), value);
    }
  }

  std::string whole() const { return text("mcmd=spawn\n", lines_, "endcmd"); }

 private:
  bool escapes_;
  std::string lines_;
};

std::string reason_in(std::string_view reply) {
  return pmi::unescape(pmi::field(reply, "msg").value_or(""));
}

}  // namespace

std::string PmiClient::spawn(const std::vector<ProgramToSpawn>& programs, const std::string& port,
                             bool has_network) {
  Words blocks;
  for (const auto& [command, count, hints] : programs) {
    SpawnBlock block(is_mpiexec_);
    block.add("nprocs", count);
    block.add("execname", command.front());
    block.add("totspawns", programs.size());
    block.add("spawnssofar", blocks.size() + 1);
    for (std::size_t i = 1; i < command.size(); ++i) block.add(text("arg", i), command[i]);
    block.add("argcnt", command.size() - 1);
    block.add_pairs("preput", {{pmi::parent_port_key, port},
                               {pmi::parent_network_key, has_network ? "1" : "0"}});
    block.add_pairs("info", hints);
    blocks.push_back(block.whole());
  }
  for (; replies_due_ > 0; --replies_due_) read_line(true);
  for (std::size_t i = 0; i + 1 < blocks.size(); ++i) write_line(blocks[i]);
  const std::string reply = call(blocks.back(), "spawn_result");
  if (pmi::succeeded(reply)) return is_mpiexec_ ? text(pmi::field(reply, "job").value_or("")) : "";
  if (is_mpiexec_) fail(ErrorClass::spawn, reason_in(reply));
  fail(ErrorClass::spawn, "the launcher refused to spawn (", reply, "); Tagline's mpiexec can");
}

void PmiClient::check_spawned(const std::string& job_id) {
  if (job_id.empty()) return;
  const std::string reply = call(text("cmd=spawn_status job=", job_id), "spawn_result");
  if (!pmi::succeeded(reply)) fail(ErrorClass::spawn, reason_in(reply));
}

bool PmiClient::publish_name(std::string_view service, std::string_view port) {
  const std::string request =
      text("cmd=publish_name service=", pmi::escape(service), " port=", pmi::escape(port));
  if (!is_mpiexec_ && request.size() > longest_name_request) return false;
  return pmi::succeeded(call(request, "publish_result"));
}

bool PmiClient::unpublish_name(std::string_view service) {
  return pmi::succeeded(
      call(text("cmd=unpublish_name service=", pmi::escape(service)), "unpublish_result"));
}

std::optional<std::string> PmiClient::look_up_name(std::string_view service) {
  const auto reply = call(text("cmd=lookup_name service=", pmi::escape(service)), "lookup_result");
  const auto port = pmi::field(reply, "port");
  if (!pmi::succeeded(reply) || !port) return std::nullopt;
  return pmi::unescape(*port);
}

}  // namespace tagline

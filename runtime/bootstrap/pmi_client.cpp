#include "runtime/bootstrap/pmi_client.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>

#include "runtime/base/assert.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/socket.hpp"
#include "runtime/bootstrap/cores.hpp"
#include "runtime/bootstrap/namespaces.hpp"
#include "runtime/bootstrap/pmi_port.hpp"
#include "runtime/bootstrap/pmi_wire.hpp"
#include "runtime/bootstrap/reconnect.hpp"
#include "runtime/bootstrap/variables.hpp"

namespace tagline {
namespace {

using pmi::field;
using pmi::succeeded;

// Slurm reads a request in one piece of at most 1024 bytes, so values are cut into parts. Each
// part but the last ends in a '+'.
constexpr std::size_t part_length = 600;
constexpr std::size_t longest_line = 64 * 1024;
constexpr const char* init_request = "cmd=init pmi_version=1 pmi_subversion=1";

std::string key_of(std::string_view name, int rank, int part) {
  return text("tagline-", name, "-", rank, "-", part);
}

std::string key_of(Flag flag) { return text("tagline-flag-", static_cast<int>(flag)); }

int number_in(std::string_view reply, std::string_view key, int otherwise) {
  const auto number = parse_integer(field(reply, key).value_or("")).value_or(-1);
  return number >= 0 && number <= INT_MAX ? static_cast<int>(number) : otherwise;
}

// A socket that this process opened itself may have got the number in PMI_FD. But it would be
// close-on-exec, or at least have this process or none at its other end.
bool was_inherited(int socket) {
  const pid_t peer = socket_option<ucred>(socket, SO_PEERCRED).value_or(ucred{}).pid;
  return (fcntl(socket, F_GETFD) & FD_CLOEXEC) == 0 && peer > 0 && peer != getpid();
}

// Equal for processes that can share memory. Host names alone may repeat, as "localhost" does.
std::string memory_domain() {
  return text(own_host_name(), read_kernel_file("/proc/sys/kernel/random/boot_id"),
              namespace_of("ipc"));
}

}  // namespace

Ref<PmiClient> PmiClient::from_socket() {
  if (!std::getenv("PMI_FD")) return nullptr;
  const int socket = launcher_number("PMI_FD", 0, INT_MAX);
  const auto inode = socket_inode(socket);
  if (!inode) return nullptr;
  const bool is_mpiexec = *inode == launcher_text("TAGLINE_JOB_SOCKET");
  // Hydra or srun may have been run by a rank of mpiexec, whose variables then are still there.
  const bool may_be_foreign = !std::getenv("TAGLINE_JOB_SOCKET") || was_inherited(socket);
  if (!is_mpiexec && !may_be_foreign) return nullptr;
  // A process that has inherited the socket is the rank, whoever else holds the lock.
  if (is_mpiexec) reconnect::lock_rank();
  return on_socket(socket, is_mpiexec);
}

Ref<PmiClient> PmiClient::on_socket(int socket, bool is_mpiexec) {
  auto client = make<PmiClient>(socket, is_mpiexec);
  client->job_.size = launcher_number("PMI_SIZE", 1, INT_MAX);
  client->job_.rank = launcher_number("PMI_RANK", 0, client->job_.size - 1);
  fcntl(socket, F_SETFD, FD_CLOEXEC);
  client->learn_job("PMI_RANK");
  return client;
}

Ref<PmiClient> PmiClient::from_port() {
  if (!std::getenv("PMI_PORT")) return nullptr;
  const int id = launcher_number("PMI_ID", 0, INT_MAX);
  auto client = make<PmiClient>(connect_to_port(std::string(launcher_text("PMI_PORT"))), false);
  client->ask_for_rank(id);
  client->learn_job("PMI_ID");
  return client;
}

// Three lines follow the answer: they set the size, the rank and a flag for debugging.
void PmiClient::ask_for_rank(int id) {
  call(text("cmd=initack pmiid=", id), "initack");
  std::string settings;
  for (int line = 0; line < 3; ++line) settings += read_line(true).value_or("") + " ";
  job_.size = number_in(settings, "size", 0);
  job_.rank = number_in(settings, "rank", INT_MAX);
  if (job_.rank >= job_.size) fail(ErrorClass::other, "the launcher gave no rank: ", settings);
}

void PmiClient::learn_job(const char* rank_variable) {
  initialize();
  space_ = field(call("cmd=get_my_kvsname", "my_kvsname"), "kvsname").value_or("");
  job_.name = space_;
  if (launcher_text("PMI_SPAWNED") == "1") {
    job_.parent_port = get(pmi::parent_port_key).value_or("");
    job_.parent_has_network = get(pmi::parent_network_key) == "1";
  }
  job_.application = number_in(call("cmd=get_appnum", "appnum"), "appnum", 0);
  job_.universe_size =
      std::max(job_.size, number_in(call("cmd=get_universe_size", "universe_size"), "size", 0));
  if (job_.size > 1) {
    auto given = Placement::from_mapping(get("PMI_process_mapping").value_or(""), job_.size);
    job_.placement = given ? *std::move(given) : compare_hosts();
  }
  const int neighbours = job_.placement.ranks_on_host(job_.placement.host_of(job_.rank));
  job_.usable_cores = is_mpiexec_ ? launcher_number("TAGLINE_JOB_CORES", 1, INT_MAX)
                                  : usable_cores(rank_variable, neighbours);
  if (is_mpiexec_) job_.memory_folder = launcher_text("TAGLINE_JOB_FOLDER");
  is_mpiexec_ ? compare_namespaces_with_mpiexec(job_)
              : compare_namespaces_with_ancestors(job_, socket_);
}

// The choice of transports depends on the answer, so only here does joining wait for other ranks.
// Rank 0 compares for all, which keeps the launcher's work linear.
Placement PmiClient::compare_hosts() {
  put_bytes("domain", job_.rank, memory_domain());
  call("cmd=barrier_in", "barrier_out");
  if (job_.rank == 0) {
    const auto domain_of = [&](int rank) {
      const auto domain = get_bytes("domain", rank);
      if (!domain) fail_for_lack_of_address(rank);
      return *domain;
    };
    put_bytes("mapping", 0, Placement::from_hosts(job_.size, domain_of).mapping());
  }
  call("cmd=barrier_in", "barrier_out");
  auto placement = Placement::from_mapping(get_bytes("mapping", 0).value_or(""), job_.size);
  if (!placement) fail_for_lack_of_address(0);
  return *std::move(placement);
}

void PmiClient::initialize() {
  const auto reply = call(init_request, "response_to_init");
  if (!succeeded(reply)) fail(ErrorClass::other, "the launcher does not speak PMI-1: ", reply);
  is_initialized_ = true;
}

void PmiClient::finalize() {
  call("cmd=finalize", "finalize_ack");
  is_initialized_ = false;
}

void PmiClient::publish_address(std::string_view address) {
  put_bytes(text("address", ++addresses_published_), job_.rank, address);
  if (addresses_published_ == 1 && !job_.placement.is_one_host())
    put_bytes("host", job_.rank, own_host_name());
}

std::string PmiClient::address_of(int rank) {
  TAGLINE_ASSERT(addresses_published_ > 0);
  auto address = get_bytes(text("address", addresses_published_), rank);
  if (!address) fail_for_lack_of_address(rank);
  return *std::move(address);
}

std::string PmiClient::host_name_of(int rank) {
  return job_.placement.is_one_host() ? own_host_name() : get_bytes("host", rank).value_or("");
}

// A launcher may refuse the key if another rank has put it already.
void PmiClient::raise(Flag flag) {
  call(text("cmd=put kvsname=", space_, " key=", key_of(flag), " value=1"), "put_result");
}

bool PmiClient::is_raised(Flag flag) { return job_.size > 1 && get(key_of(flag)).has_value(); }

bool PmiClient::has_left(int rank) {
  return is_mpiexec_ && get(text("tagline-left-", rank)).has_value();
}

void PmiClient::put_bytes(std::string_view name, int rank, std::string_view bytes) {
  const std::string digits = to_hex(bytes);
  for (std::size_t done = 0; done < digits.size(); done += part_length) {
    const auto key = key_of(name, rank, static_cast<int>(done / part_length));
    const auto reply = call(
        text("cmd=put kvsname=", space_, " key=", key, " value=", digits.substr(done, part_length),
             done + part_length < digits.size() ? "+" : ""),
        "put_result");
    if (!succeeded(reply)) fail(ErrorClass::other, "the launcher refused ", key, ": ", reply);
  }
}

std::optional<std::string> PmiClient::get_bytes(std::string_view name, int rank) {
  std::string digits = "+";
  for (int part = 0; digits.ends_with('+'); ++part) {
    digits.pop_back();
    digits += get(key_of(name, rank, part)).value_or("?");
  }
  return from_hex(digits);
}

std::optional<std::string> PmiClient::get(std::string_view key) {
  const std::string request = text("cmd=get kvsname=", space_, " key=", key);
  const auto reply =
      is_mpiexec_ && expects_exits() ? get_at_once(request) : call(request, "get_result");
  const auto value = field(reply, "value");
  if (!succeeded(reply) || !value) return std::nullopt;
  return std::string(*value);
}

// No key is put any more, so mpiexec need not hold the answer until the last fence has ended.
std::string PmiClient::get_at_once(const std::string& request) {
  write_line(request + " now=1");
  for (;; --replies_due_) {
    std::string reply = read_line(true).value_or("");
    if (replies_due_ == 0 || field(reply, "cmd") == "get_result") return reply;
  }
}

void PmiClient::begin_fence() {
  write_line("cmd=barrier_in");
  ++replies_due_;
}

bool PmiClient::begin_optional_fence() {
  if (!is_mpiexec_) return false;
  write_line("cmd=barrier_in optional=1");
  ++replies_due_;
  return true;
}

bool PmiClient::fence_has_ended() {
  while (replies_due_ > 0 && read_line(false)) --replies_due_;
  return replies_due_ == 0;
}

// Other launchers hang up on a finalize, and a session may yet be opened, so they get it at exit.
void PmiClient::set_in_use(bool in_use) {
  if (in_use) finalize_proxy_.stop();
  if (!is_mpiexec_ || in_use == is_initialized_) return;
  if (fence_has_ended()) return in_use ? initialize() : finalize();
  // mpiexec acts on it at once, and answers after the fence.
  write_line(in_use ? init_request : "cmd=finalize");
  ++replies_due_;
  is_initialized_ = in_use;
}

void PmiClient::allow_sudden_end(bool owes_fence) {
  if (is_mpiexec_) return;
  finalize_proxy_.start(
      socket_, replies_due_,
      owes_fence ? Words{"cmd=barrier_in", "cmd=finalize"} : Words{"cmd=finalize"});
}

void PmiClient::leave() {
  finalize_proxy_.stop();
  if (is_initialized_) finalize();
}

void PmiClient::abort(int status) noexcept {
  char line[64];  // The heap may be full.
  const int length = std::snprintf(line, sizeof line, "cmd=abort exitcode=%d\n", status);
  send(socket_, line, length, MSG_NOSIGNAL);
}

std::string PmiClient::call(const std::string& request, std::string_view reply_command) {
  for (; replies_due_ > 0; --replies_due_) read_line(true);
  write_line(request);
  std::string reply = read_line(true).value_or("");
  if (field(reply, "cmd") != reply_command) {
    fail(ErrorClass::other, "the launcher answered '", request, "' with '", reply, "'");
  }
  return reply;
}

void PmiClient::write_line(const std::string& line) const {
  if (send_all(socket_, line + "\n")) return;
  fail(ErrorClass::other, "lost the launcher: ", system_reason(errno));
}

std::optional<std::string> PmiClient::read_line(bool wait) {
  while (unread_.find('\n') == std::string::npos) {
    if (unread_.size() > longest_line) fail(ErrorClass::other, "the launcher's reply is too long");
    pollfd watched{socket_, POLLIN, 0};
    if (wait) poll(&watched, 1, -1);
    char piece[2048];
    const ssize_t length = recv(socket_, piece, sizeof piece, MSG_DONTWAIT);
    if (length > 0) {
      unread_.append(piece, length);
    } else if (length == 0) {
      fail(ErrorClass::other, "lost the launcher: it closed the connection");
    } else if (errno != EAGAIN && errno != EINTR) {
      fail(ErrorClass::other, "lost the launcher: ", system_reason(errno));
    } else if (!wait) {
      return std::nullopt;
    }
  }
  std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
}

}  // namespace tagline

#include "runtime/bootstrap/pmi_client.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>

#include "runtime/base/error.hpp"
#include "runtime/base/log.hpp"

namespace tagline {
namespace {

// Slurm reads a request in one piece of at most 1024 bytes, so addresses are cut into parts. Each
// part but the last ends in a '+'.
constexpr std::size_t part_length = 600;
constexpr std::size_t longest_line = 64 * 1024;
constexpr const char* init_request = "cmd=init pmi_version=1 pmi_subversion=1";

std::string address_key(int rank, int part) { return text("tagline-", rank, "-", part); }

std::optional<std::string_view> field(std::string_view line, std::string_view key) {
  while (!line.empty()) {
    const std::string_view pair = line.substr(0, line.find(' '));
    if (pair.starts_with(key) && pair.substr(key.size()).starts_with('=')) {
      return pair.substr(key.size() + 1);
    }
    line.remove_prefix(std::min(line.size(), pair.size() + 1));
  }
  return std::nullopt;
}

bool succeeded(std::string_view reply) { return field(reply, "rc").value_or("0") == "0"; }

int number_in(std::string_view reply, std::string_view key, int otherwise) {
  const auto number = parse_integer(field(reply, key).value_or("")).value_or(-1);
  return number >= 0 && number <= INT_MAX ? static_cast<int>(number) : otherwise;
}

int required_number(const char* variable, int least, int most) {
  const char* value = std::getenv(variable);
  const auto number = parse_integer(value ? value : "").value_or(-1);
  if (number < least || number > most) {
    fail(ErrorClass::other, "the launcher set ", variable, " to '", value ? value : "",
         "', which is not a number from ", least, " to ", most);
  }
  return static_cast<int>(number);
}

// A child of a rank may inherit the rank's variables, but it never inherits the socket.
bool is_launchers_socket(int descriptor, const char* inode) {
  struct stat facts{};
  if (fstat(descriptor, &facts) != 0 || !S_ISSOCK(facts.st_mode)) return false;
  return !inode || text(facts.st_ino) == inode;
}

}  // namespace

Ref<PmiClient> PmiClient::from_environment() {
  if (!std::getenv("PMI_FD")) return nullptr;
  const int socket = required_number("PMI_FD", 0, INT_MAX);
  const int size = required_number("PMI_SIZE", 1, INT_MAX);
  const int rank = required_number("PMI_RANK", 0, size - 1);
  const char* inode = std::getenv("TAGLINE_JOB_SOCKET");
  if (!is_launchers_socket(socket, inode)) {
    if (size > 1) {
      log_line(text("running as a job of one rank, because the launcher's socket (PMI_FD=", socket,
                    ") is closed; a wrapper that starts a rank must leave it open"));
    }
    return nullptr;
  }
  fcntl(socket, F_SETFD, FD_CLOEXEC);
  unsetenv("PMI_FD");
  return make<PmiClient>(socket, rank, size, inode != nullptr);
}

PmiClient::PmiClient(int socket, int rank, int size, bool is_mpiexec)
    : socket_(socket), is_mpiexec_(is_mpiexec) {
  job_.rank = rank;
  job_.size = size;
  initialize();
  space_ = field(call("cmd=get_my_kvsname", "my_kvsname"), "kvsname").value_or("");
  job_.application = number_in(call("cmd=get_appnum", "appnum"), "appnum", 0);
  job_.universe_size = number_in(call("cmd=get_universe_size", "universe_size"), "size", size);
  job_.placement = Placement::from_mapping(get("PMI_process_mapping").value_or(""), size)
                       .value_or(Placement::on_separate_hosts(size));
  job_.usable_cores = is_mpiexec && std::getenv("TAGLINE_JOB_CORES")
                          ? required_number("TAGLINE_JOB_CORES", 1, INT_MAX)
                          : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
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
  const std::string digits = to_hex(address);
  for (std::size_t done = 0; done < digits.size(); done += part_length) {
    const auto key = address_key(job_.rank, static_cast<int>(done / part_length));
    const auto reply = call(
        text("cmd=put kvsname=", space_, " key=", key, " value=", digits.substr(done, part_length),
             done + part_length < digits.size() ? "+" : ""),
        "put_result");
    if (!succeeded(reply)) fail(ErrorClass::other, "the launcher refused an address: ", reply);
  }
}

std::string PmiClient::address_of(int rank) {
  std::string digits = "+";
  for (int part = 0; digits.ends_with('+'); ++part) {
    digits.pop_back();
    digits += get(address_key(rank, part)).value_or("?");
  }
  const auto address = from_hex(digits);
  if (!address) {
    fail(ErrorClass::other, "the launcher has no address for rank ", rank,
         "; all ranks of a job must use Tagline");
  }
  return *address;
}

std::optional<std::string> PmiClient::get(std::string_view key) {
  const auto reply = call(text("cmd=get kvsname=", space_, " key=", key), "get_result");
  const auto value = field(reply, "value");
  if (!succeeded(reply) || !value) return std::nullopt;
  return std::string(*value);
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

// Other launchers hang up on a finalize, and a session may yet be opened, so they hear it at exit.
void PmiClient::set_in_use(bool in_use) {
  if (!is_mpiexec_ || in_use == is_initialized_) return;
  if (fence_has_ended()) return in_use ? initialize() : finalize();
  // mpiexec takes note at once, and answers after the fence.
  write_line(in_use ? init_request : "cmd=finalize");
  ++replies_due_;
  is_initialized_ = in_use;
}

void PmiClient::leave() {
  if (is_initialized_) finalize();
}

void PmiClient::abort(int status) noexcept {
  const std::string line = text("cmd=abort exitcode=", status, "\n");
  send(socket_, line.data(), line.size(), MSG_NOSIGNAL);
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
  const std::string whole = line + "\n";
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t sent = send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      rest.remove_prefix(sent);
    } else if (errno != EINTR && errno != EAGAIN) {
      fail(ErrorClass::other, "lost the launcher: ", system_reason(errno));
    }
  }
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

#include "runtime/transport/ucx/shortage.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "runtime/base/engine_lock.hpp"
#include "runtime/base/log.hpp"
#include "runtime/base/text.hpp"
#include "runtime/transport/ucx/library.hpp"

namespace tagline {
namespace {

// One failure takes several lines of the log, and the most exact of them counts: the later here.
enum class Shortage : std::uint8_t { none, memory, threads, segments, posix_memory, descriptors };

std::atomic<Shortage> last_shortage = Shortage::none;  // UCX has a thread of its own.
std::atomic<bool> uses_posix_memory = false;
std::atomic<bool> has_started = false;
std::atomic<bool> outlives_peers = false;

// Under the engine lock.
bool expects_failures = false;
bool prints_errors = false;
char complaint[512] = "";

bool mentions(const char* line, std::initializer_list<const char*> phrases) {
  return std::ranges::any_of(phrases, [&](const char* one) { return std::strstr(line, one); });
}

bool has_memory_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

Shortage shortage_in(const char* line) {
  const auto blames = [&](int error) { return mentions(line, {std::strerror(error)}); };
  if (blames(EMFILE)) return Shortage::descriptors;
  if (mentions(line, {"shm_open(", "Not enough memory to write"})) return Shortage::posix_memory;
  // When /dev/shm is full, UCX does not always say why it got no shared memory.
  if (uses_posix_memory && !has_memory_limit() &&
      mentions(line, {"receive FIFO", "(name=mm_recv_desc) chunk"})) {
    return Shortage::posix_memory;
  }
  if (mentions(line, {"shmget("}) && !blames(ENOMEM)) return Shortage::segments;
  if (mentions(line, {"pthread_create("})) return Shortage::threads;
  return blames(ENOMEM) || mentions(line, {"Out of memory"}) ? Shortage::memory : Shortage::none;
}

// Without its thread UCX aborts, without receive buffers it drops messages, and after a failed
// accept it listens no more.
bool is_fatal(const char* line) {
  return mentions(line, {"pthread_create(", "pipe()", "epoll_create(", "(name=mm_recv_desc) chunk",
                         "accept()"});
}

// UCX does not log each failed open(). One that reads /proc shows only as a timeout.
bool is_out_of_descriptors() {
  const int spare = open("/", O_PATH | O_CLOEXEC);
  if (spare >= 0) close(spare);
  return spare < 0 && errno == EMFILE;
}

ucs_log_func_rc_t overhear(const char* /*file*/, unsigned /*line*/, const char* /*function*/,
                           ucs_log_level_t level, const ucs_log_component_config_t* /*component*/,
                           const char* format, va_list values) noexcept {
  const bool is_ours = engine_lock.is_held();
  const bool is_fault = level == UCS_LOG_LEVEL_ERROR || level == UCS_LOG_LEVEL_WARN;
  if (is_ours && is_fault && expects_failures && !prints_errors) return UCS_LOG_FUNC_RC_STOP;
  if (!is_fault) return UCS_LOG_FUNC_RC_CONTINUE;
  char line[sizeof complaint];
  va_list copy;
  va_copy(copy, values);
  std::vsnprintf(line, sizeof line, format, copy);
  va_end(copy);
  // Newer UCX leaves the transport out if /dev/shm is nearly full, and only warns.
  if (is_ours && uses_posix_memory && mentions(line, {"transport 'posix' is not available"})) {
    last_shortage = Shortage::posix_memory;
    or_die([] { die(text("UCX cannot go on: ", take_shortage())); });
  }
  const auto pass_on =
      outlives_peers && has_started ? UCS_LOG_FUNC_RC_STOP : UCS_LOG_FUNC_RC_CONTINUE;
  if (level != UCS_LOG_LEVEL_ERROR) return pass_on;
  const Shortage shortage = shortage_in(line);
  last_shortage = std::max(shortage, last_shortage.load());
  const bool lacks_memory =
      is_ours && has_started && !expects_failures && shortage == Shortage::memory;
  if (last_shortage != Shortage::none && (is_fatal(line) || lacks_memory)) {
    or_die([] { die(text("UCX cannot go on: ", take_shortage())); });
  }
  if (!is_ours || prints_errors) return pass_on;
  if (complaint[0] == '\0') std::memcpy(complaint, line, sizeof line);
  return UCS_LOG_FUNC_RC_STOP;
}

}  // namespace

// As much again is left to the program.
void allow_descriptors_for(int network_peers) {
  const rlim_t wanted = 2 * (16 + 2 * static_cast<rlim_t>(network_peers));
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted) return;
  limit.rlim_cur = std::min(wanted, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
}

void listen_for_shortages(bool with_posix_memory, bool prints) {
  prints_errors = prints;
  has_started = false;
  uses_posix_memory = with_posix_memory;
  [[maybe_unused]] static const bool listens = (ucx.ucs_log_push_handler(overhear), true);
}

void expect_no_shortage() { has_started = true; }

void expect_peers_to_die() { outlives_peers = !prints_errors; }

std::string take_complaint() {
  std::string words = complaint[0] == '\0' ? "" : text(" (UCX says: ", complaint, ")");
  complaint[0] = '\0';
  return words;
}

std::string take_shortage() {
  switch (last_shortage.exchange(Shortage::none)) {
    case Shortage::none: return is_out_of_descriptors() ? system_reason(EMFILE) : "";
    case Shortage::memory: return system_reason(ENOMEM);
    case Shortage::descriptors: return system_reason(EMFILE);
    case Shortage::threads: return "no thread can be started; raise ulimit -u or ulimit -v";
    case Shortage::segments:
      return "the host is out of System V shared memory; raise kernel.shmmni or kernel.shmall "
             "(see ipcs -l), or set TAGLINE_SHM=off";
    case Shortage::posix_memory:
      return "/dev/shm is too small or cannot be written; give it 20 MB for each rank, allow "
             "System V shared memory (see ipcs -l), or set TAGLINE_SHM=off";
  }
  return "";
}

ExpectedFailures::ExpectedFailures() { expects_failures = true; }

ExpectedFailures::~ExpectedFailures() { expects_failures = false; }

}  // namespace tagline

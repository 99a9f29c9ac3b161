#include "runtime/bootstrap/singleton.hpp"

#include <spawn.h>
#include <sys/wait.h>

#include <cerrno>
#include <climits>
#include <csignal>

#include "runtime/base/installation.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/socket.hpp"
#include "runtime/bootstrap/variables.hpp"

namespace tagline {
namespace {

// Gives an errno value. In a process group of its own, mpiexec leaves the terminal's signals to the
// program, which may well survive them.
int start_mpiexec(const std::string& path, int socket, pid_t& process) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  sigset_t ignored_by_python = none;
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigaddset(&ignored_by_python, signal);
  posix_spawnattr_setsigdefault(&attributes, &ignored_by_python);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  const Words command{path, "--singleton", program_invocation_short_name};
  const int error = posix_spawn(&process, path.c_str(), &files, &attributes,
                                pointers_to(command).data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

}  // namespace

Singleton::Singleton() {
  job_.name = random_digits(16);
  const auto asked = parse_integer(launcher_text("MPIEXEC_UNIVERSE_SIZE")).value_or(0);
  job_.universe_size = asked > 0 && asked <= INT_MAX ? static_cast<int>(asked) : usable_cpu_count();
}

std::string Singleton::host_name_of(int /*rank*/) { return own_host_name(); }

void Singleton::set_in_use(bool in_use) {
  if (client_) client_->set_in_use(in_use);
}

void Singleton::leave() {
  set_in_use(false);
  stop_mpiexec();
}

PmiClient* Singleton::pmi_client() {
  if (client_) return client_.get();
  const std::string path = Installation::of_this_library().mpiexec;
  DescriptorPair sockets = socket_pair();
  if (!sockets.ours) fail(ErrorClass::spawn, "cannot create a socket: ", system_reason(errno));
  const int error = start_mpiexec(path, std::exchange(sockets.theirs, {}).get(), mpiexec_);
  if (error != 0) fail(ErrorClass::spawn, "cannot run ", path, ": ", system_reason(error));
  client_ = make<PmiClient>(sockets.ours.get(), true);
  try {
    client_->set_in_use(true);
  } catch (const Error& failure) {
    stop_mpiexec();
    client_ = nullptr;
    fail(ErrorClass::spawn, path, " did not start: ", failure.what());
  }
  sockets.ours.release();
  return client_.get();
}

// Closing the socket would not do, since a forked child may hold it too.
void Singleton::stop_mpiexec() noexcept {
  if (!client_) return;
  shutdown(client_->descriptor(), SHUT_WR);
  TEMP_FAILURE_RETRY(waitpid(mpiexec_, nullptr, 0));
}

}  // namespace tagline

#include "runtime/bootstrap/singleton.hpp"

#include <dlfcn.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cerrno>
#include <climits>
#include <csignal>

#include "runtime/base/machine.hpp"
#include "runtime/base/socket.hpp"
#include "runtime/bootstrap/variables.hpp"
#include "runtime/layout.hpp"

namespace tagline {
namespace {

// The loader's own record of the folder is absolute, even if the working directory has changed.
std::string own_library_folder() {
  Dl_info place{};
  void* library = nullptr;
  char origin[PATH_MAX];
  char file[PATH_MAX];
  if (dladdr1(reinterpret_cast<void*>(&own_library_folder), &place, &library, RTLD_DL_LINKMAP) ==
          0 ||
      dlinfo(library, RTLD_DI_ORIGIN, origin) != 0 ||
      !realpath(text(origin, "/", base_name(place.dli_fname)).c_str(), file)) {
    fail(ErrorClass::spawn, "cannot find Tagline's own library; start the program with mpiexec");
  }
  return directory_name(file);
}

// Meson leaves a folder absolute only if it lies outside the prefix.
std::string find_mpiexec() {
  if (std::string_view(TAGLINE_BINDIR).starts_with('/')) return TAGLINE_BINDIR "/mpiexec";
  std::string prefix = TAGLINE_PREFIX;
  if (!std::string_view(TAGLINE_LIBDIR).starts_with('/')) {
    prefix = own_library_folder();
    const bool is_substitute =
        prefix.ends_with("/tagline/mpich") || prefix.ends_with("/tagline/openmpi");
    for (auto depth = split(TAGLINE_LIBDIR, '/').size() + (is_substitute ? 2 : 0); depth > 0;
         --depth) {
      prefix = directory_name(prefix);
    }
  }
  return text(prefix, "/" TAGLINE_BINDIR "/mpiexec");
}

// Gives an errno value. In a process group of its own, mpiexec leaves the terminal's signals to the
// program, which may well survive them.
int start_mpiexec(std::string path, int socket, pid_t& process) {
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
  std::string option = "--singleton";
  char* arguments[] = {path.data(), option.data(), program_invocation_short_name, nullptr};
  const int error = posix_spawn(&process, path.c_str(), &files, &attributes, arguments, environ);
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
  if (line_) line_->set_in_use(in_use);
}

void Singleton::leave() {
  set_in_use(false);
  dismiss_mpiexec();
}

PmiClient* Singleton::pmi_client() {
  if (line_) return line_.get();
  const std::string path = find_mpiexec();
  DescriptorPair sockets = socket_pair();
  if (!sockets.ours) fail(ErrorClass::spawn, "cannot create a socket: ", system_reason(errno));
  const int error = start_mpiexec(path, std::exchange(sockets.theirs, {}).get(), mpiexec_);
  if (error != 0) fail(ErrorClass::spawn, "cannot run ", path, ": ", system_reason(error));
  line_ = make<PmiClient>(sockets.ours.get(), true);
  try {
    line_->set_in_use(true);
  } catch (const Error& failure) {
    dismiss_mpiexec();
    line_ = nullptr;
    fail(ErrorClass::spawn, path, " did not start: ", failure.what());
  }
  sockets.ours.release();
  return line_.get();
}

// Closing the socket would not do, since a forked child may hold it too.
void Singleton::dismiss_mpiexec() noexcept {
  if (!line_) return;
  shutdown(line_->descriptor(), SHUT_WR);
  TEMP_FAILURE_RETRY(waitpid(mpiexec_, nullptr, 0));
}

}  // namespace tagline

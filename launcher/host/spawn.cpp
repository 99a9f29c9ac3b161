#include "launcher/host/spawn.hpp"

#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launcher/host/cpus.hpp"
#include "launcher/system/failure.hpp"
#include "runtime/base/path.hpp"

namespace tagline::launcher {
namespace {

// Zero if the path names a file of that type that may be executed or entered, or else an errno.
int why_unusable(const std::string& path, mode_t type) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) return errno;
  if ((file.st_mode & S_IFMT) != type) {
    if (type == S_IFDIR) return ENOTDIR;
    return S_ISDIR(file.st_mode) ? EISDIR : EACCES;
  }
  return access(path.c_str(), X_OK) == 0 ? 0 : errno;
}

// Other launchers find a bare name in the working directory too, and job scripts rely on that.
Words places_to_look(const Program& program) {
  const std::string& name = program.command.front();
  if (name.starts_with('/')) return {name};
  Words directories;
  if (name.find('/') == std::string::npos) {
    directories = split(program.search_path, ':');
    std::string path = value_of(program.environment, "PATH");
    if (path.empty()) path = value_of(current_environment(), "PATH");
    append(directories, split(path.empty() ? "/usr/bin:/bin" : path, ':'));
  }
  if (!program.directory.empty()) directories.push_back(program.directory);
  directories.emplace_back(".");
  for (std::string& place : directories) place = fs::path(place.empty() ? "." : place) / name;
  return directories;
}

// All that the child needs, made beforehand: it borrows its parent's memory and must not allocate.
struct Launch {
  const SpawnRequest& request;
  const Inheritance& inheritance;
  std::vector<char*> arguments = pointers_to(request.command);
  std::vector<char*> environment = pointers_to(request.environment);
  CpuMask cpus{request.cpus};
  pid_t parent = getpid();
  const char* volatile failed_action = nullptr;
  volatile int error = 0;
};

// Returns only on failure, with what could not be done.
const char* become_program(const Launch& launch) {
  const SpawnRequest& request = launch.request;
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != launch.parent) return "start";
  for (const auto [from, to] : request.redirections) {
    if (dup2(from, to) < 0) return "connect to";
  }
  if (!request.directory.empty() && chdir(request.directory.c_str()) != 0) {
    return "enter the working directory of";
  }
  if (!request.cpus.empty() && !launch.cpus.bind_this_process()) return "set the CPUs of";
  setrlimit(RLIMIT_NOFILE, &launch.inheritance.open_files);
  sigprocmask(SIG_SETMASK, &launch.inheritance.signal_mask, nullptr);
  execvpe(request.path.c_str(), launch.arguments.data(), launch.environment.data());
  return "run";
}

// posix_spawn can set neither the CPUs nor the parent-death signal, and fork is slower.
[[gnu::noinline]] pid_t start_child(Launch& launch) {
  const pid_t child = vfork();  // NOLINT(bugprone-unsafe-functions): see above
  if (child != 0) return child;
  launch.failed_action = become_program(launch);
  launch.error = errno;
  _exit(status::not_found);
}

}  // namespace

std::string find_program(const Program& program) {
  if (const int error = program.directory.empty() ? 0 : why_unusable(program.directory, S_IFDIR)) {
    throw Failure(status::usage, "cannot work in ", program.directory, ": ", system_reason(error));
  }
  int refusal = 0;
  for (const std::string& path : places_to_look(program)) {
    const int error = why_unusable(path, S_IFREG);
    if (error == 0) return real_path(".") / path;
    if (refusal == 0 && path_exists(path)) refusal = error;
  }
  const std::string& name = program.command.front();
  if (refusal != 0) {
    throw Failure(status::not_executable, "cannot run ", name, ": ", system_reason(refusal));
  }
  const bool searched = name.find('/') == std::string::npos;
  throw Failure(status::not_found, "cannot run ", name, ": no such program",
                searched ? " on PATH or in the working directory" : "");
}

pid_t spawn(const SpawnRequest& request, const Inheritance& inheritance) {
  Launch launch{request, inheritance};
  const pid_t child = start_child(launch);
  if (child < 0 && errno == EAGAIN) {
    throw Failure(status::failed, "cannot start a process: there are too many; raise ulimit -u, ",
                  "or the container's limit");
  }
  checked(child, "start a process");
  const char* action = launch.failed_action;
  if (!action) return child;
  const int error = launch.error;
  const bool lacks_interpreter = error == ENOENT && path_exists(request.path);
  throw Failure(status::not_executable, "cannot ", action, " ", request.command.front(), ": ",
                lacks_interpreter ? "its interpreter is missing" : system_reason(error));
}

}  // namespace tagline::launcher

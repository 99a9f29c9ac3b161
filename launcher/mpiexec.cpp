// mpiexec: reads the command line, becomes a front and a keeper, and supervises the job.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "launcher/command/backtrace.hpp"
#include "launcher/command/information.hpp"
#include "launcher/command/options.hpp"
#include "launcher/job/supervisor.hpp"
#include "launcher/remote/agent.hpp"
#include "launcher/system/failure.hpp"
#include "runtime/base/log.hpp"
#include "runtime/base/socket.hpp"
#include "runtime/report/salvage.hpp"

namespace tagline::launcher {
namespace {

// If one were closed, the next descriptor to be opened would be taken for it.
void open_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) checked(open("/dev/null", O_RDWR), "open /dev/null");
  }
}

// If a rank started this mpiexec, the new ranks must not inherit that rank's sockets.
void close_outer_socket(const std::string& number, const std::string& inode) {
  const auto socket = static_cast<int>(parse_integer(number).value_or(-1));
  if (socket > STDERR_FILENO && socket_inode(socket) == inode) close(socket);
}

// Ranks are outside the terminal's job control, so nothing would stop them taking the shell's
// input.
bool is_in_background() {
  const pid_t foreground = tcgetpgrp(STDIN_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

int print(const std::string& answer) {
  checked(std::fputs(answer.c_str(), stdout), "write");
  return checked(std::fflush(stdout), "write");
}

int run(const Words& arguments) {
  open_standard_descriptors();
  if (const auto agent = AgentOptions::from_arguments(arguments)) return run_agent(*agent);
  if (arguments.size() >= 2 && arguments[0] == "--backtrace") {
    const std::string lines = backtrace_text({arguments.begin() + 1, arguments.end()});
    return std::fputs(lines.c_str(), stderr) < 0 ? status::failed : 0;
  }
  if (const auto salvage = report::Salvage::from_arguments(arguments)) {
    if (const auto summary = salvage->write_once()) log_for_job(*summary);
    return 0;
  }
  const Environment environment = current_environment();
  if (arguments.size() == 2 && arguments[0] == "--singleton") {
    SingletonSocket socket = SingletonSocket::inherit();
    const Options options = options_for_singleton(arguments[1], environment);
    return Supervisor(options, fork_keeper()).serve(std::move(socket));
  }
  Options options = parse_options(arguments, environment);
  switch (options.action) {
    case Options::Action::help: return print(help_text());
    case Options::Action::version: return print(version_text());
    case Options::Action::info: return print(info_text());
    case Options::Action::run: break;
  }
  close_outer_socket(value_of(environment, "PMI_FD"), value_of(environment, "TAGLINE_JOB_SOCKET"));
  const Words watch = split(value_of(environment, "TAGLINE_JOB_WATCH"), ':');
  if (watch.size() == 2) close_outer_socket(watch[0], watch[1]);
  if (is_in_background()) options.input = {.ranks = {}};
  return Supervisor(options, fork_keeper()).run();
}

}  // namespace
}  // namespace tagline::launcher

int main(int count, char** arguments) {
  using namespace tagline::launcher;
  try {
    return run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    return report_failure("mpiexec", error);
  }
}

#include "runtime/bootstrap/finalize_proxy.hpp"

#include <spawn.h>
#include <sys/wait.h>

#include "runtime/base/socket.hpp"

namespace tagline {

void FinalizeProxy::start(int pmi_socket, int replies_due, const Words& requests) {
  if (control_) return;
  DescriptorPair sockets = socket_pair();
  if (!sockets.ours) return;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  // It keeps the standard output, since Hydra serves a host for as long as any of those is open.
  posix_spawn_file_actions_adddup2(&files, sockets.theirs.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, pmi_socket, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  // In the background, it is no child that the program could wait for.
  std::string script = "exec 3<&0; { read -r _ <&3 && exit; ";
  for (int reply = 0; reply < replies_due; ++reply) script += "read -r _ <&2; ";
  for (const std::string& request : requests) script += "echo " + request + " >&2; read -r _ <&2; ";
  script += "} &";
  const Words command{"/bin/sh", "-c", script};
  pid_t process = 0;
  if (posix_spawn(&process, "/bin/sh", &files, nullptr, pointers_to(command).data(),
                  pointers_to({}).data()) == 0) {
    TEMP_FAILURE_RETRY(waitpid(process, nullptr, 0));
  }
  posix_spawn_file_actions_destroy(&files);
  control_ = std::move(sockets.ours);
}

void FinalizeProxy::stop() {
  if (control_) send_all(std::exchange(control_, {}).get(), "\n");
}

}  // namespace tagline

#include "runtime/observe/helper_program.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <climits>

#include "runtime/base/error.hpp"
#include "runtime/base/installation.hpp"

namespace tagline::observe {
namespace {

constinit char helper_path[PATH_MAX] = {};

}  // namespace

void locate_helper_program() {
  try {
    Installation::of_this_library().mpiexec.copy(helper_path, sizeof helper_path - 1);
  } catch (const Error&) {
    *helper_path = 0;  // Every run will fail.
  }
}

bool run_helper_program(const char** arguments) noexcept {
  arguments[0] = helper_path;
  pid_t child = 0;
  int status = 0;  // It stays so if the program has its children reaped.
  if (posix_spawn(&child, helper_path, nullptr, nullptr, const_cast<char**>(arguments), environ) !=
      0)
    return false;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return status == 0;
}

}  // namespace tagline::observe

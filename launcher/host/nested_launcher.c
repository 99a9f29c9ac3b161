// Another MPI's launcher that a rank starts must run its own job on its own library. So when the
// audit module is loaded into one, it gives it the environment that it would have had by itself.
#include <linux/limits.h>

#include "launcher/host/job_variables.h"
#include "launcher/host/soname.h"

// Those of MPICH, Intel MPI, MVAPICH and Open MPI. Their other names are links or lead to these.
static const char launchers[][16] = {"mpiexec.hydra", "mpirun_rsh", "orterun", "prte", "prterun"};

static bool is_other_launcher(void) {
  static char path[PATH_MAX];
  system_call(SYS_readlinkat, AT_FDCWD, (long)"/proc/self/exe", (long)path, sizeof path - 1);
  for (unsigned i = 0; i < sizeof launchers / sizeof *launchers; ++i) {
    if (starts_alike(file_name(path), launchers[i], length_to(launchers[i], 0) + 1)) return true;
  }
  return false;
}

// glibc passes the arguments of main to constructors too.
__attribute__((constructor)) static void leave_the_job(int count, char** arguments,
                                                       char** environment) {
  (void)count;
  (void)arguments;
  if (!environment || !is_other_launcher()) return;
  remove_additions(environment);
  char** kept = environment;
  for (char** variable = environment; *variable; ++variable) {
    if (**variable && !is_rank_variable(*variable)) *kept++ = *variable;
  }
  *kept = 0;
}

// Preloaded, it stands in for the kernel's affinity masks, so that any launcher can bind ranks to
// the CPUs of a synthetic topology. All of $MOCK_CPUS CPUs are allowed. A mask that is set goes to
// the file $MOCK_MASKS/PID, with a CPU on each line.
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int sched_getaffinity(pid_t process, size_t size, cpu_set_t* mask) {
  (void)process;
  const long count = strtol(getenv("MOCK_CPUS"), NULL, 10);
  CPU_ZERO_S(size, mask);
  for (long cpu = 0; cpu < count; ++cpu) CPU_SET_S(cpu, size, mask);
  return 0;
}

int sched_setaffinity(pid_t process, size_t size, const cpu_set_t* mask) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%d", getenv("MOCK_MASKS"), process ? process : getpid());
  const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (file < 0) return -1;
  for (size_t cpu = 0; cpu < 8 * size; ++cpu) {
    if (CPU_ISSET_S(cpu, size, mask)) dprintf(file, "%zu\n", cpu);
  }
  return close(file);
}

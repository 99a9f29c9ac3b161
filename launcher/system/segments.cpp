#include "launcher/system/segments.hpp"

#include <sys/shm.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

namespace tagline::launcher {
namespace {

// An older segment was made by some other process that had the same number.
const std::time_t launcher_start = std::time(nullptr);

bool is_abandoned(const shmid_ds& segment) {
  return segment.shm_perm.__key == IPC_PRIVATE && segment.shm_nattch == 0 &&
         segment.shm_perm.cuid == geteuid() && segment.shm_ctime >= launcher_start;
}

}  // namespace

void remove_segments_left_by(const std::vector<pid_t>& killed) {
  if (killed.empty()) return;
  shm_info totals{};
  const int last_index = shmctl(0, SHM_INFO, reinterpret_cast<shmid_ds*>(&totals));
  for (int index = 0; index <= last_index; ++index) {
    shmid_ds segment{};
    const int id = shmctl(index, SHM_STAT, &segment);
    if (id >= 0 && is_abandoned(segment) && std::ranges::count(killed, segment.shm_cpid) > 0) {
      shmctl(id, IPC_RMID, nullptr);
    }
  }
}

}  // namespace tagline::launcher

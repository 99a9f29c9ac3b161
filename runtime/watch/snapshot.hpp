// What one rank says of itself while it sleeps in MPI, for a proof. It is plain data.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/transport/activity.hpp"

namespace tagline::watch {

// Ranks wait for each other in MPI_Finalize, and at exit if they have used MPI outside it.
struct FinalizeBarriers {
  int begun = 0;
  int ended = 0;
};

struct Snapshot {
  // Nothing has changed for long, and no work is left that would change something by itself.
  bool is_stalled = false;
  bool has_work = false;
  // It is in such a barrier with nothing open, so it will do nothing until all have come.
  bool is_finalizing = false;
  FinalizeBarriers barriers;
  // Of deaths and revocations. A rank that has yet to hear one may go on.
  std::uint32_t latest_news = 0;

  // These differ between two snapshots if anything happened: in MPI, and in the other threads.
  std::vector<std::uint64_t> changes;
  std::vector<std::uint64_t> thread_changes;
  Pending pending;

  // Why it might go on even if no rank sends anything. Each is empty, or words for a report.
  std::string outside_doubt;
  std::string thread_doubt;
  std::string timer_doubt;
  // A signal handler could wake a thread. It counts where the thread test does.
  std::string signal_doubt;
  // That handler is only the one for SIGINT that every Python program has.
  bool catches_only_pythons_interrupt = false;
  // The program is plainly still at work, whatever its other threads wait for.
  bool main_thread_is_busy = false;
  // Another job could set it going. To wait long for one is no cause for suspicion.
  bool depends_on_other_job = false;
};

std::string encode(const Snapshot& snapshot);
// Throws MalformedMessage if the bytes are no snapshot.
Snapshot decode(std::string_view bytes);

}  // namespace tagline::watch

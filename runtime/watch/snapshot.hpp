// What one rank says of itself while it sleeps in MPI. It is plain data, for mpiexec or for a peer.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/transport/activity.hpp"
#include "runtime/watch/code_place.hpp"

namespace tagline::watch {

// One collective call, named alike by all the ranks that make it.
struct Turn {
  auto operator<=>(const Turn&) const = default;

  std::uint64_t comm = 0;
  std::uint64_t number = 0;
};

struct CollectiveCall {
  Turn sequence;
  std::string comm_label;
  std::string kind;  // "a broadcast"
  int root = -1;     // Negative for none.
};

struct NeedReport {
  std::string what;
  // Only of a collective, whose `what` leaves the ranks out.
  Turn sequence;
  std::vector<int> awaited;
};

struct WaitReport {
  std::string call;
  CodePlace caller;
  std::vector<NeedReport> needs;  // The first few.
  int further_needs = 0;
  bool one_suffices = false;
};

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

  // The rest is filled in only for a report.
  std::vector<WaitReport> waits;
  std::vector<std::string> unreceived;
  std::vector<CollectiveCall> collectives;
};

std::string encode(const Snapshot& snapshot);
// Throws MalformedMessage if the bytes are no snapshot.
Snapshot decode(std::string_view bytes);

}  // namespace tagline::watch

// The records of a run, merged. Ranks are numbered through all its jobs: those of a spawned job
// come after their parents.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "runtime/base/words.hpp"
#include "runtime/report/record.hpp"

namespace tagline::report {

// What a set of calls has cost.
struct Cost {
  void add(const Cost& more);

  std::int64_t calls = 0;
  double seconds = 0;
  double waiting = 0;
  double longest = 0;
  std::int64_t sent = 0;
  std::int64_t received = 0;
};

using RankPair = std::pair<int, int>;

struct CallSite {
  // "MPI_Allreduce (solver.c:88)"
  std::string briefly() const;

  std::string function;
  SourcePlace place;
  Cost total;
  std::map<int, Cost> ranks;
  // Seconds, by the rank that waited and the one that it waited for. The rest of the waiting was
  // for ranks that are not known.
  std::map<RankPair, double> waits;
  // Likewise, in collectives, until blame.hpp has found the causes and added them to `waits`.
  std::map<RankPair, double> collective_waits;
};

struct Rank {
  double outside_mpi() const { return seconds - in_mpi; }

  const Record* record = nullptr;  // Null if it left none.
  double seconds = 0;
  double in_mpi = 0;
  double waiting = 0;
  double awaited = 0;                       // How long the others have waited for it, in all.
  std::map<Offset, const CallSite*> sites;  // By its tallies.
  const CallSite* last_site = nullptr;      // The one that it was in, if it did not finish.
};

struct Profile {
  // The records must outlast it.
  explicit Profile(const std::vector<Record>& records);

  // Negative for a process of a job that has left no record.
  int rank_of(ProcessKey process) const;
  int rank_of(const Record& record, Offset peer) const;

  std::string program;
  std::vector<Rank> ranks;
  std::vector<std::unique_ptr<CallSite>> sites;  // The costliest come first.
  double longest_run = 0;
  // Sums over the ranks.
  double seconds = 0;
  double in_mpi = 0;
  double waiting = 0;

  struct Flow {
    int from;
    int to;
    Volume volume;
  };
  std::array<std::vector<Flow>, window_reads> traffic;  // By Route. A pair may come twice.
  SizeCounts sizes{};
  std::map<std::string, Cost> window_costs;
  std::map<std::string, Cost> file_costs;

 private:
  void add_sites(const std::vector<Record>& records);
  void add_traffic(int rank, const Record& record);

  struct JobRanks {
    int first;
    int size;
  };
  std::map<std::uint64_t, JobRanks> jobs_;
};

inline double seconds_of(Nanoseconds time) { return static_cast<double>(time) / second; }

}  // namespace tagline::report

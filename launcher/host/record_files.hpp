// The files in which a host's ranks keep their records for a profile or a trace.
#pragma once

#include <set>
#include <string>

#include "launcher/host/host.hpp"

namespace tagline::launcher {

class RecordFiles {
 public:
  RecordFiles(HostEvents& events, std::string folder)
      : events_(events), folder_(std::move(folder)) {}

  // The assignment that names the process's file to it.
  std::string add_process(ProcessId process);
  // For processes that have ended. Each leads to recorded(), if it has left a record.
  void collect(ProcessId process);
  void collect_all();

 private:
  std::string path_of(ProcessId process) const;

  HostEvents& events_;
  std::string folder_;
  std::set<ProcessId> uncollected_;
};

}  // namespace tagline::launcher

// What a job is to consist of: from the command line, or from a rank's request to spawn.
#pragma once

#include "launcher/host/host.hpp"
#include "launcher/job/pmi_server.hpp"

namespace tagline::launcher {

struct JobSpec {
  std::vector<Program> programs;
  std::map<std::string, std::string> values;  // The start of the job's key-value space.
  // The parent keeps asking whether the job has failed to start, and can outlive that.
  bool is_watched = false;
  bool is_quiet = false;  // The exit status alone says that a rank has given up.
};

// `blocks` came from a rank of `parent` on `parent_host`. Throws a Failure.
JobSpec read_spawn_request(const std::vector<PmiServer::Request>& blocks, const Program& parent,
                           const std::string& parent_host);

}  // namespace tagline::launcher

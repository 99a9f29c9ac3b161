// Finding a program and starting one process of it.
#pragma once

#include <string>
#include <vector>

#include "launcher/host/host.hpp"
#include "launcher/system/process_tree.hpp"

namespace tagline::launcher {

// The absolute path of the program's file. Throws a Failure if it or its directory cannot be used.
std::string find_program(const Program& program);

struct Redirection {
  int from;
  int to;
};

struct SpawnRequest {
  std::string path;
  Words command;
  Words environment;
  std::string directory;
  std::vector<Redirection> redirections;
  std::vector<int> cpus;  // Empty for no binding.
};

// Starts the process as the leader of a new process group. It dies if its parent does.
pid_t spawn(const SpawnRequest& request, const Inheritance& inheritance);

}  // namespace tagline::launcher

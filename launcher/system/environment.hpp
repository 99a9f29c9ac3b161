// A set of environment variables for a process that is yet to start.
#pragma once

#include <unistd.h>

#include <map>
#include <string>

#include "runtime/base/words.hpp"

namespace tagline::launcher {

using Environment = std::map<std::string, std::string>;

inline Environment current_environment() {
  Environment environment;
  for (char** entry = environ; entry && *entry; ++entry) {
    const std::string_view assignment = *entry;
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) continue;
    environment.emplace(assignment.substr(0, equals), assignment.substr(equals + 1));
  }
  return environment;
}

// Empty if the variable is not set.
inline std::string value_of(const Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

// "NAME=VALUE" for each variable.
inline Words assignments_of(const Environment& environment) {
  Words assignments;
  assignments.reserve(environment.size());
  for (const auto& [name, value] : environment) {
    assignments.emplace_back(name).append("=").append(value);
  }
  return assignments;
}

}  // namespace tagline::launcher

#include "runtime/base/environment.hpp"

#include <unistd.h>

#include <atomic>
#include <list>

#include "runtime/base/lasting.hpp"
#include "runtime/base/text.hpp"

namespace tagline {
namespace {

struct Version {
  Words added;
  std::vector<char*> entries;
};

std::string_view name_in(std::string_view assignment) {
  return assignment.substr(0, assignment.find('='));
}

}  // namespace

Environment current_environment() {
  Environment environment;
  for (char** entry = environ; entry && *entry; ++entry) {
    const std::string_view name = name_in(*entry);
    if ((*entry)[name.size()] == '=') environment.emplace(name, *entry + name.size() + 1);
  }
  return environment;
}

std::string value_of(const Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

Words assignments_of(const Environment& environment) {
  Words assignments;
  assignments.reserve(environment.size());
  for (const auto& [name, value] : environment) assignments.push_back(text(name, "=", value));
  return assignments;
}

void change_environment(const Words& assignments, std::string_view removed_name) {
  // Never destroyed, since exit handlers may still read the environment.
  Version& next = lasting<std::list<Version>>().emplace_back(Version{assignments});
  const auto is_outdated = [&](std::string_view name) {
    return name == removed_name || std::ranges::count(assignments, name, name_in) > 0;
  };
  char** present = environ;
  do {
    next.entries.clear();
    for (char** entry = present; entry && *entry; ++entry) {
      if (!is_outdated(name_in(*entry))) next.entries.push_back(*entry);
    }
    for (std::string& assignment : next.added) next.entries.push_back(assignment.data());
    next.entries.push_back(nullptr);
  } while (!std::atomic_ref(environ).compare_exchange_strong(present, next.entries.data()));
}

}  // namespace tagline

#include "launcher/command/rank_environment.hpp"

#include "launcher/host/job_variables.h"
#include "launcher/host/substitution.hpp"
#include "launcher/system/failure.hpp"
#include "runtime/base/error.hpp"

namespace tagline::launcher {

Environment rank_environment(const Environment& inherited, const EnvironmentChanges& for_all,
                             const EnvironmentChanges& own) {
  Environment environment = inherited;
  undo_substitution(environment);
  if (!own.inherits_all.value_or(for_all.inherits_all.value_or(true))) {
    const Words& kept =
        own.inherits_all.has_value() ? own.inherited_names : for_all.inherited_names;
    std::erase_if(environment, [&](const auto& entry) { return !contains(kept, entry.first); });
  }
  for (const EnvironmentChanges* changes : {&for_all, &own}) {
    for (const std::string& name : changes->excluded_names) environment.erase(name);
    for (const auto& [name, value] : changes->values) environment[name] = value;
  }
  std::erase_if(environment,
                [](const auto& entry) { return is_rank_variable(entry.first.c_str()); });
  return environment;
}

Settings settings_in(const Environment& environment) {
  try {
    return Settings::from_environment(environment);
  } catch (const Error& error) {
    throw Failure(status::usage, error.what());
  }
}

void check_settings(const Environment& environment, Words& warnings) {
  settings_in(environment);
  for (const std::string& name : unknown_settings(environment)) {
    const std::string warning = text(name, " is not a setting; mpiexec --info lists them");
    if (!contains(warnings, warning)) warnings.push_back(warning);
  }
}

}  // namespace tagline::launcher

// The environment that a program's ranks get, before their host adds its part.
#pragma once

#include <optional>

#include "runtime/base/environment.hpp"
#include "runtime/base/settings.hpp"

namespace tagline::launcher {

// What the options ask for, either for all programs or for one.
struct EnvironmentChanges {
  void inherit_only(const Words& names) {
    inherits_all = false;
    append(inherited_names, names);
  }

  std::optional<bool> inherits_all;
  Words inherited_names;
  Words excluded_names;
  Environment values;
};

// It holds nothing by which an outer launcher spoke to its own ranks.
Environment rank_environment(const Environment& inherited, const EnvironmentChanges& for_all,
                             const EnvironmentChanges& own);

// Throws a Failure for a bad TAGLINE_* value.
Settings settings_in(const Environment& environment);
// Likewise, and it adds a warning for an unknown name.
void check_settings(const Environment& environment, Words& warnings);

}  // namespace tagline::launcher

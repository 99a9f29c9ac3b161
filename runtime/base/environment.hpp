// Environment variables: this process's, and those of a process that is yet to start.
#pragma once

#include <map>
#include <string_view>

#include "runtime/base/words.hpp"

namespace tagline {

using Environment = std::map<std::string, std::string>;

Environment current_environment();
// Empty if the variable is not set.
std::string value_of(const Environment& environment, const std::string& name);
// "NAME=VALUE" for each variable.
Words assignments_of(const Environment& environment);

// Other threads may be using the environment meanwhile.
// `assignments` are NAME=VALUE. setenv() would free an array that another thread may be reading,
// and unsetenv() would shift it. This puts a new one in place in one step, and keeps both.
void change_environment(const Words& assignments, std::string_view removed_name = {});

}  // namespace tagline

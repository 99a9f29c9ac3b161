// Slurm's short form of a list of hosts, as in "n[01-04,07],big".
#pragma once

#include "runtime/base/words.hpp"

namespace tagline::launcher {

// Empty if it is malformed or too long.
Words expand_node_list(std::string_view list);

}  // namespace tagline::launcher

#pragma once

namespace tagline {

// Names a process to this process. Those of its own job are named by their world rank.
using ProcessId = int;

}  // namespace tagline

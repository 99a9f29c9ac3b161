// System V shared memory outlives its maker. UCX marks each segment for removal as soon as it has
// made it, but a rank may be killed between those two calls.
#pragma once

#include <sys/types.h>

#include <vector>

namespace tagline::launcher {

// Removes the segments that these killed descendants made, if they have neither a key nor a user.
void remove_segments_left_by(const std::vector<pid_t>& killed);

}  // namespace tagline::launcher

// The cores that the ranks of this host share, where the launcher does not say.
#pragma once

namespace tagline {

// `rank_variable` is the variable by which the launcher gave this process its rank.
int usable_cores(const char* rank_variable, int ranks_on_host);

}  // namespace tagline

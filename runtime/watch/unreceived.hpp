#pragma once

#include <string>
#include <vector>

namespace tagline {
struct Services;
}

namespace tagline::watch {

// Lines about the first few of the program's messages that have arrived and matched no receive.
// Messages with the same source, tag and communicator count as one. None is disturbed.
std::vector<std::string> describe_unreceived(const Services& services);

}  // namespace tagline::watch

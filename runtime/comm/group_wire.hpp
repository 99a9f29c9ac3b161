// How processes are named to other processes. A ProcessId means something only where it was made,
// so none travels except through these functions.
#pragma once

#include <string>
#include <string_view>

#include "runtime/comm/group.hpp"
#include "runtime/comm/services.hpp"

namespace tagline {

// The same bytes in every process that knows the group, so they can be part of a key.
std::string encode_group(const Services& services, const Group& group);
std::vector<ProcessId> decode_group(Services& services, std::string_view bytes);

// An order on which all processes agree.
bool precedes(const Services& services, ProcessId left, ProcessId right);

}  // namespace tagline

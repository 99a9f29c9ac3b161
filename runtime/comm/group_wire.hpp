// How processes are named to other processes. A ProcessId means something only where it was made,
// so none travels except through these functions.
#pragma once

#include <string>
#include <string_view>

#include "runtime/comm/group.hpp"
#include "runtime/comm/services.hpp"

namespace tagline {

bool is_within_job(const Services& services, const Group& group);

// The same bytes in every member of the group, so they can be part of a key.
std::string group_key(const Services& services, const Group& group);

// For the members of `readers`; with null, for any process. Addresses go along where several jobs
// are involved, so that the readers can reach processes of which they had not heard.
std::string encode_group(const Services& services, const Group& group, const Group* readers);
std::vector<ProcessId> decode_group(Services& services, std::string_view bytes);

// An order on which all processes agree.
bool precedes(const Services& services, ProcessId left, ProcessId right);
// Whether it is an intercommunicator whose remote group comes first in that order.
bool is_second_group(const Comm& comm);

}  // namespace tagline

// What to add to a message about a resource limit: the limit, and how to raise it.
#pragma once

#include <string>

namespace tagline {

// Each starts with "; ", or is empty if no such limit is set.
std::string descriptor_advice();
std::string address_space_advice();

}  // namespace tagline

// Intel MPI's words for binding. These functions throw a Failure for a bad value.
#pragma once

#include "launcher/command/placement_request.hpp"
#include "launcher/host/binding_policy.hpp"

namespace tagline::launcher {

// As in "domain=socket;order=compact".
inline bool is_intel_binding(const std::string& value) {
  return value.find('=') != std::string::npos;
}
void read_intel_binding(const Given& binding, IntelPinning& pinning);

// It is not given if the pinning asks for nothing.
const Given& deciding_part(const IntelPinning& pinning);
void apply_intel_pinning(const IntelPinning& pinning, BindingPolicy& policy);
std::vector<int> excluded_cpus(const IntelPinning& pinning);

}  // namespace tagline::launcher

// The forms in which a run is shown. docs/profiling.md describes them.
#pragma once

#include "runtime/base/function_ref.hpp"
#include "runtime/report/profile.hpp"

namespace tagline::report {

// At most 14 lines, for a terminal.
Words summary_of(const Profile& profile);

std::string json_of(const Profile& profile);
std::string page_of(const Profile& profile);

// Chrome's trace format, which it hands over in pieces.
void write_trace(const Profile& profile, FunctionRef<void(std::string_view)> write);

}  // namespace tagline::report

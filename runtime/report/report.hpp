// From the ranks' records to the files that the user has asked for. mpiexec does this, and under
// another launcher a rank.
#pragma once

#include <string>
#include <vector>

#include "runtime/base/settings.hpp"

namespace tagline::report {

// Either path may be empty.
struct Files {
  // The paths are made absolute, since a program may change its directory.
  static Files named_in(const Settings& settings);

  bool are_wanted() const { return !profile.empty() || !trace.empty(); }
  // Throws an Error unless both can be written. It leaves them as they are.
  void check() const;

  std::string profile;
  std::string trace;
};

struct Outcome {
  std::string summary;  // At most 15 lines, without the last newline.
  bool is_written = true;
};

// The records are in the order of their jobs. Those that cannot be parsed count as missing.
Outcome write_files(const Files& files, std::vector<std::string> records);

}  // namespace tagline::report

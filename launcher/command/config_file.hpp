// The file of -configfile (MPI 5.0, 11.5) and --app: each line is what stands between two colons.
#pragma once

#include <string>
#include <string_view>

#include "runtime/base/words.hpp"

namespace tagline::launcher {

// Gives the command line that it stands for. Quotes keep spaces in a word, a word that starts with
// '#' or a line that starts with "//" is a comment, and a backslash at the end continues a line.
// Throws a Failure.
Words parse_config_file(std::string_view content, const std::string& path);

}  // namespace tagline::launcher

// What --version, --help and --info print.
#pragma once

#include <string>

namespace tagline::launcher {

std::string version_text();
std::string help_text();
std::string info_text();

}  // namespace tagline::launcher

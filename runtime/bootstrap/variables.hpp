// The environment variables by which launchers speak to their processes.
#pragma once

#include <cstdlib>
#include <string_view>

#include "runtime/base/error.hpp"

namespace tagline {

// Empty if it is not set.
inline std::string_view launcher_text(const char* variable) {
  const char* value = std::getenv(variable);
  return value ? value : "";
}

inline int launcher_number(const char* variable, int least, int most) {
  const auto number = parse_integer(launcher_text(variable)).value_or(-1);
  if (number < least || number > most) {
    fail(ErrorClass::other, "the launcher set ", variable, " to '", launcher_text(variable),
         "', which is not a number from ", least, " to ", most);
  }
  return static_cast<int>(number);
}

}  // namespace tagline

// A value that the user has written, and where.
#pragma once

#include <string>
#include <string_view>

#include "launcher/system/event_loop.hpp"

namespace tagline::launcher {

// Its functions throw a Failure that names the source.
struct Given {
  explicit operator bool() const { return !source.empty(); }
  bool is_option() const { return source.starts_with('-'); }

  [[noreturn]] void refuse(std::string_view accepted) const;
  [[noreturn]] void conflict_with(const Given& other) const;
  int count() const { return count_in(value); }
  int count_in(std::string_view digits) const;
  Duration seconds() const;
  // False if it was not given.
  bool is_on() const;

  std::string source;  // An option, a variable or a line of a file; empty if it was not given.
  std::string value;
};

}  // namespace tagline::launcher

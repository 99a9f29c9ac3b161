// The patterns that give each rank's output a label, or a file.
#pragma once

#include <string>
#include <string_view>

namespace tagline::launcher {

struct PatternValues {
  int rank = 0;  // %r, and %R with zeros up to the width of the last rank.
  int job_size = 1;
  int job = 0;          // %g, and %G counted from 1.
  int host_number = 0;  // %p
  std::string host;     // %h
};

// Whether each '%' is followed by one of those letters, by t, T or another '%'.
bool is_pattern(std::string_view pattern);
// The pattern that stands for exactly this text.
std::string literal_pattern(std::string_view words);
// %t is the seconds since mpiexec started, and %T the date and time.
std::string expand_pattern(std::string_view pattern, const PatternValues& values);

}  // namespace tagline::launcher

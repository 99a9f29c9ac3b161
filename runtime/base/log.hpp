// The library's own lines on standard error.
#pragma once

#include <string_view>

namespace tagline {

// From now on, lines name this rank.
void set_log_rank(int rank);

// Writes "tagline: rank 2: MESSAGE" in one piece, so that ranks do not garble each other's lines.
void log_line(std::string_view message);

// These pass over a stream that another thread has locked, as one that reads stdin does for good.
void flush_standard_output();
void flush_streams();

// For a failure that belongs to no call and leaves the engine unusable. The launcher ends the job.
[[noreturn]] void die(std::string_view message);

}  // namespace tagline

// The library's own lines on standard error.
#pragma once

#include <string_view>

namespace tagline {

// From now on, lines name this rank.
void set_log_rank(int rank);

// Writes "tagline: rank 2: MESSAGE" in one piece, so that ranks do not garble each other's lines.
// It works without a heap too.
void log_line(std::string_view message) noexcept;
// The same, without the rank.
void log_for_job(std::string_view message) noexcept;

// These pass over a stream that another thread has locked, as one that reads stdin does for good.
void flush_standard_output();
void flush_streams();

// For a failure that belongs to no call and leaves the engine unusable. The launcher ends the job.
[[noreturn]] void die(std::string_view message);
// The same, for the exception being handled.
[[noreturn]] void die_of_exception() noexcept;
// Aborts, so that a debugger or a core file shows the place. See assert.hpp.
[[noreturn]] void die_of_broken(const char* invariant, const char* file, int line) noexcept;

// For a step that may run out of memory where nobody could be told, as inside UCX.
template <class Step>
decltype(auto) or_die(const Step& step) noexcept {
  try {
    return step();
  } catch (...) {
    die_of_exception();
  }
}

}  // namespace tagline

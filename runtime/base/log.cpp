#include "runtime/base/log.hpp"

#include <cstdio>
#include <cstdlib>

#include "runtime/base/advice.hpp"
#include "runtime/base/error.hpp"

namespace tagline {
namespace {

int log_rank = -1;

void write_line(const char* start, std::string_view message) {
  std::fprintf(stderr, "%s%.*s\n", start, static_cast<int>(message.size()), message.data());
  std::fflush(stderr);
}

}  // namespace

void set_log_rank(int rank) { log_rank = rank; }

void log_line(std::string_view message) noexcept {
  char start[32] = "tagline: ";
  if (log_rank >= 0) std::snprintf(start, sizeof start, "tagline: rank %d: ", log_rank);
  write_line(start, message);
}

void log_for_job(std::string_view message) noexcept { write_line("tagline: ", message); }

void flush_standard_output() {
  for (FILE* stream : {stdout, stderr}) {
    if (ftrylockfile(stream) != 0) continue;
    std::fflush(stream);
    funlockfile(stream);
  }
}

void flush_streams() {
  flush_standard_output();
  if (ftrylockfile(stdin) != 0) return;
  funlockfile(stdin);
  std::fflush(nullptr);
}

void die(std::string_view message) {
  log_line(message);
  flush_streams();
  std::_Exit(1);
}

void die_of_exception() noexcept {
  try {
    die(current_error().what());
  } catch (const std::bad_alloc&) {
    die(MemoryShortage().message());
  }
}

void die_of_broken(const char* invariant, const char* file, int line) noexcept {
  log_line(or_die([&] { return text(file, ":", line, ": assertion failed: ", invariant); }));
  std::abort();
}

}  // namespace tagline

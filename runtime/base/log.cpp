#include "runtime/base/log.hpp"

#include <cstdio>
#include <cstdlib>

#include "runtime/base/text.hpp"

namespace tagline {
namespace {

int log_rank = -1;

}  // namespace

void set_log_rank(int rank) { log_rank = rank; }

void log_line(std::string_view message) {
  const std::string line = log_rank < 0 ? text("tagline: ", message, "\n")
                                        : text("tagline: rank ", log_rank, ": ", message, "\n");
  std::fwrite(line.data(), 1, line.size(), stderr);
  std::fflush(stderr);
}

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

}  // namespace tagline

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

void die(std::string_view message) {
  log_line(message);
  std::fflush(nullptr);
  std::_Exit(1);
}

}  // namespace tagline

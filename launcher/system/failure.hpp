// Why a job did not start or did not succeed, and the exit statuses that mpiexec itself gives.
#pragma once

#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "runtime/base/text.hpp"

namespace tagline::launcher {

// The last four follow timeout(1) and the shell.
namespace status {
constexpr int failed = 1;
constexpr int usage = 2;
constexpr int timed_out = 124;
constexpr int not_executable = 126;
constexpr int not_found = 127;
constexpr int of_signal(int signal) { return 128 + signal; }
}  // namespace status

class Failure : public std::runtime_error {
 public:
  template <class... Pieces>
  explicit Failure(int status, const Pieces&... message)
      : std::runtime_error(text(message...)), status_(status) {}

  int status() const { return status_; }

 private:
  int status_;
};

// For the end of main. Gives the exit status.
inline int report_failure(const char* program, const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", program, error.what());
  const auto* failure = dynamic_cast<const Failure*>(&error);
  return failure ? failure->status() : status::failed;
}

// Passes on the result of a system call, or throws "cannot ACTION: REASON".
inline int checked(int result, const char* action) {
  if (result < 0) throw Failure(status::failed, "cannot ", action, ": ", system_reason(errno));
  return result;
}

}  // namespace tagline::launcher

// Running short of descriptors or memory. UCX's status codes do not say what was lacking, but its
// log does, so Tagline listens to that.
#pragma once

#include <string>

namespace tagline {

// Raises the soft limit on descriptors if it leaves too little room for these connections.
void allow_descriptors_for(int network_peers);

// From now on, a shortage after which UCX would abort or lose messages ends the process in words.
void listen_for_shortages(bool with_posix_memory);

// The cause and the cure of the last shortage, once. Empty if there was none.
std::string take_shortage();

// While one exists, UCX's errors are not printed, because the caller has another way.
class ExpectedFailures {
 public:
  ExpectedFailures();
  ExpectedFailures(const ExpectedFailures&) = delete;
  ExpectedFailures& operator=(const ExpectedFailures&) = delete;
  ~ExpectedFailures();
};

}  // namespace tagline

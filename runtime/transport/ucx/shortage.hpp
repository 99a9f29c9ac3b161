// Running short of descriptors or memory. UCX's status codes do not say what was lacking, but its
// log does, so Tagline listens to that. Most of its errors are about a peer that has just died, of
// which the launcher has more to say, so they are held back until they turn out to matter.
#pragma once

#include <string>

namespace tagline {

// Raises the soft limit on descriptors if it leaves too little room for these connections.
void allow_descriptors_for(int network_peers);

// From now on, a shortage after which UCX would abort or lose messages ends the process in words.
// `prints` lets UCX print its errors all the same.
void listen_for_shortages(bool with_posix_memory, bool prints);
// After its start, UCX survives no lack of memory.
void expect_no_shortage();

// UCX's warnings, and what its own thread says, are then held back too.
void expect_peers_to_die();

// The cause and the cure of the last shortage, once. Empty if there was none.
std::string take_shortage();
// " (UCX says: ...)" with the first error that has been held back, once. Empty if there was none.
std::string take_complaint();

// While one exists, UCX's errors and warnings are dropped, because the caller has another way.
class ExpectedFailures {
 public:
  ExpectedFailures();
  ExpectedFailures(const ExpectedFailures&) = delete;
  ExpectedFailures& operator=(const ExpectedFailures&) = delete;
  ~ExpectedFailures();
};

}  // namespace tagline

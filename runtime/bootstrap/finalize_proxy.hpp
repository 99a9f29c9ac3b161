// Hydra ends a job when a rank's socket closes before its "finalize", and hangs up on a rank that
// has said it. A session may yet follow MPI_Finalize, and so may _exit() or exec(), which run no
// exit handler. So a small process holds the socket too, and says it for a rank that has gone.
#pragma once

#include "runtime/base/descriptor.hpp"
#include "runtime/base/words.hpp"

namespace tagline {

class FinalizeProxy {
 public:
  // It awaits the replies that are due, and then makes each request in turn. If it cannot be
  // started, the exit handler is all there is.
  void start(int pmi_socket, int replies_due, const Words& requests);
  void stop();

 private:
  Descriptor control_;
};

}  // namespace tagline

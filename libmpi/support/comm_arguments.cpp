#include "libmpi/support/comm_arguments.hpp"

namespace tagline::arg {

void refuse_rank(const Comm& comm, ErrorClass error_class, const char* role, int rank) {
  fail(error_class, role, " ", rank, " is outside ", comm.is_inter() ? "the remote group of " : "",
       comm.label(), " (ranks 0-", comm.peers().size() - 1, ")");
}

}  // namespace tagline::arg

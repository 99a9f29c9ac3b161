#include "libmpi/process/unfreed_handles.hpp"

#include "libmpi/support/comm_arguments.hpp"
#include "libmpi/support/file_arguments.hpp"
#include "libmpi/support/window_arguments.hpp"
#include "runtime/engine/engine.hpp"
#include "runtime/engine/world.hpp"

namespace tagline {

void invalidate_unfreed_handles() {
  if (Engine::is_open() && !world.was_finalized()) return;
  const auto has_ended = [](const Comm& comm) {
    return !Engine::is_open() || !comm.group().session();
  };
  Handles<Comm>::invalidate(has_ended);
  Handles<rma::Window>::invalidate(
      [&](const rma::Window& window) { return has_ended(window.comm()); });
  Handles<io::File>::invalidate([&](const io::File& file) { return has_ended(file.comm()); });
}

}  // namespace tagline

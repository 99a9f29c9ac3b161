// Reading and writing (section 14.4). One task serves every combination of positioning,
// synchronism and coordination.
#pragma once

#include "runtime/io/file.hpp"

namespace tagline::io {

enum class Positioning : std::uint8_t { explicit_offset, individual, shared };
enum class Coordination : bool { independent, collective };

struct Access {
  bool operator==(const Access&) const = default;

  Direction direction;
  Positioning positioning;
  Coordination coordination;
};

// It throws for bad arguments, those of `data` included, and then the other ranks of a collective
// access fail too. The request reports the errors of the file. `offset` is for explicit offsets.
Ref<Request> start_access(File& file, Access access, std::int64_t offset,
                          FunctionRef<Buffer()> data);
void finish_access(File& file, Request& request, Status& status);

// Split collectives.
void begin_access(File& file, Access access, std::int64_t offset, FunctionRef<Buffer()> data);
void end_access(File& file, Access access, Status& status);

}  // namespace tagline::io

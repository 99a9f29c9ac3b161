// The contiguous pieces of a datatype, one at a time, for those who move them without packing.
#pragma once

#include <cstdint>

#include "runtime/datatype/buffer.hpp"

namespace tagline {

struct Run {
  std::int64_t displacement;  // From the buffer's base.
  std::int64_t length;
};

// The run that starts with the packed byte `offset` of an endless row of `type`, whose size is not
// zero. The next run may be adjacent. It takes time in proportion to the type's depth.
Run run_at(const Datatype& type, std::int64_t offset);

// Walks a range of the packed bytes, and joins adjacent runs. It does not own the type.
//   for (RunCursor runs(buffer); !runs.done();) use(runs.next());
class RunCursor {
 public:
  RunCursor(const Datatype& type, std::int64_t offset, std::int64_t length)
      : type_(&type), offset_(offset), end_(offset + length) {}
  explicit RunCursor(const Buffer& buffer) : RunCursor(*buffer.type, 0, buffer.bytes()) {}

  bool done() const { return offset_ >= end_; }
  // The packed offset of the next run.
  std::int64_t offset() const { return offset_; }
  // The next run, or its first `longest` bytes.
  Run next(std::int64_t longest = INT64_MAX);

 private:
  const Datatype* type_;
  std::int64_t offset_;
  std::int64_t end_;
  Run ahead_{0, 0};  // What has been looked up from offset_ on, if its length is not zero.
};

}  // namespace tagline

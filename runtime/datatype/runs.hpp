// The contiguous pieces of a datatype, one at a time, for those who move them without packing.
#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/datatype/buffer.hpp"

namespace tagline {

struct Run {
  std::int64_t displacement;  // From the buffer's base.
  std::int64_t length;
};

// A run, and where in its innermost loop or list it lies, which gives the following ones at once.
struct PlacedRun {
  // The one that starts with the packed byte `offset` of an endless row of `type`, whose size is
  // not zero. The next may be adjacent. It takes time in proportion to the type's depth.
  static PlacedRun at(const Datatype& type, std::int64_t offset);

  // Once `run` has been used up from its front. False at the end of the loop or list.
  bool advance() {
    if (repeats > 0) {
      --repeats;
      run = {run.displacement + gap, length};
      return true;
    }
    ++entry;
    if (!list || entry == list->entries.size() || list->part(entry)) return false;
    run = {list_start + list->entries[entry].displacement,
           list->entries[entry].end - list->start_of(entry)};
    return true;
  }

  Run run{0, 0};
  // In a loop: so many more of one length follow, each after a gap.
  std::int64_t repeats = 0;
  std::int64_t gap = 0;
  std::int64_t length = 0;
  // In a list.
  const Layout* list = nullptr;
  std::size_t entry = 0;
  std::int64_t list_start = 0;
};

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
  Run next(std::int64_t longest = INT64_MAX) {
    longest = std::min(longest, end_ - offset_);
    Run run{0, 0};
    for (Run& rest = ahead_.run; run.length < longest;) {
      if (rest.length == 0 && !ahead_.advance()) ahead_ = PlacedRun::at(*type_, offset_);
      if (run.length == 0) run.displacement = rest.displacement;
      if (run.displacement + run.length != rest.displacement) break;
      const std::int64_t taken = std::min(rest.length, longest - run.length);
      run.length += taken;
      offset_ += taken;
      rest = {rest.displacement + taken, rest.length - taken};
    }
    return run;
  }

 private:
  const Datatype* type_;
  std::int64_t offset_;
  std::int64_t end_;
  PlacedRun ahead_;  // Its run starts at offset_, unless that is empty.
};

}  // namespace tagline

#include "runtime/comm/group_wire.hpp"

#include "runtime/base/wire.hpp"

namespace tagline {
namespace {

// Consecutive processes, of which most groups have only a few runs.
struct Run {
  ProcessId first;
  int length;
};

}  // namespace

std::string encode_group(const Services& /*services*/, const Group& group) {
  std::string bytes;
  for (int rank = 0; rank < group.size();) {
    Run run{group.process(rank), 0};
    for (; rank < group.size() && group.process(rank) == run.first + run.length; ++rank) {
      ++run.length;
    }
    bytes += bytes_of(run);
  }
  return bytes;
}

std::vector<ProcessId> decode_group(Services& /*services*/, std::string_view bytes) {
  std::vector<ProcessId> members;
  while (!bytes.empty()) {
    const auto run = take<Run>(bytes);
    for (int i = 0; i < run.length; ++i) members.push_back(run.first + i);
  }
  return members;
}

bool precedes(const Services& /*services*/, ProcessId left, ProcessId right) {
  return left < right;
}

}  // namespace tagline

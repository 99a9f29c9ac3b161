#include "runtime/datatype/segment_packing.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/base/clock.hpp"

// A small store must first fetch its cache line from the receiver's core, while a long memcpy takes
// whole lines without reading them. Between cores that share no cache, it is therefore up to twice
// as fast to pack into the first-level cache and copy from there; between others it is a tenth
// slower. The scheduler or a hypervisor may move the cores at any time, so now and then a few
// segments are packed each way, and the clock decides.
namespace tagline {
namespace {

// Long enough for memcpy to use the processor's string instruction.
constexpr std::int64_t stage_bytes = 16 * 1024;
// Each round starts with a trial of either way.
constexpr int segments_in_round = 512;
constexpr int segments_in_trial = 7;

struct Round {
  int segment = 0;
  bool prefers_staging = true;
  double cost[2][segments_in_trial] = {};  // Nanoseconds a byte, by whether it was staged.
};
constinit Round current_round;

void pack_by(bool is_staged, const Buffer& from, std::int64_t offset, std::byte* out,
             std::int64_t length) {
  alignas(64) std::byte stage[stage_bytes];
  while (is_staged && length >= stage_bytes / 2) {
    const std::int64_t now = std::min(length, stage_bytes);
    pack(from, offset, stage, now);
    std::memcpy(out, stage, static_cast<std::size_t>(now));
    offset += now;
    out += now;
    length -= now;
  }
  pack(from, offset, out, length);
}

double median(double (&costs)[segments_in_trial]) {
  std::sort(costs, costs + segments_in_trial);
  return costs[segments_in_trial / 2];
}

}  // namespace

void pack_segment(const Buffer& from, std::int64_t offset, void* out,
                  std::int64_t length) noexcept {
  Round& round = current_round;
  auto* bytes = static_cast<std::byte*>(out);
  const int segment = length >= stage_bytes ? round.segment++ : segments_in_round;
  round.segment %= segments_in_round;
  if (segment >= 2 * segments_in_trial) {
    return pack_by(round.prefers_staging, from, offset, bytes, length);
  }
  const bool is_staged = segment >= segments_in_trial;
  const Nanoseconds start = monotonic_now();
  pack_by(is_staged, from, offset, bytes, length);
  round.cost[is_staged][segment % segments_in_trial] =
      static_cast<double>(monotonic_now() - start) / static_cast<double>(length);
  if (segment == 2 * segments_in_trial - 1) {
    // Staging also keeps the receiver waiting longer, so it has to win clearly.
    round.prefers_staging = median(round.cost[1]) * 1.2 < median(round.cost[0]);
  }
}

}  // namespace tagline

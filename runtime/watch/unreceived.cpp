#include "runtime/watch/unreceived.hpp"

#include "runtime/base/text.hpp"
#include "runtime/comm/comm.hpp"

namespace tagline::watch {
namespace {

constexpr std::size_t most_shown = 3;
constexpr Nanoseconds longest_search = 50 * millisecond;

// UCX shows only the first message that fits a pattern. But every other envelope has a highest bit
// in which it differs from that message's, so one pattern for each bit finds the rest.
std::vector<Arrival> find_distinct(Transport& transport, std::size_t most) {
  const Nanoseconds deadline = monotonic_now() + longest_search;
  const Envelope internal = Envelope::of(Traffic::internal, 0, 0);
  std::vector<Pattern> unsearched{{Envelope::of(Traffic::user, 0, 0), internal.bits}};
  std::vector<Arrival> found;
  for (std::size_t i = 0; i < unsearched.size() && found.size() < most; ++i) {
    if (!found.empty() && monotonic_now() > deadline) break;
    std::uint64_t mask = unsearched[i].mask;
    const Arrival arrival = transport.receiver.peek(unsearched[i]);
    if (!arrival) continue;
    found.push_back(arrival);
    for (std::uint64_t bit = ~mask - (~mask >> 1); bit != 0; bit >>= 1) {
      mask |= bit;
      unsearched.push_back({{arrival.envelope.bits ^ bit}, mask});
    }
  }
  return found;
}

std::string describe(const Arrival& arrival, const ContextSpace& contexts) {
  const Envelope envelope = arrival.envelope;
  const Comm* comm = contexts.owner_of(envelope.context());
  if (!comm) return text("with tag ", envelope.tag(), ", on a communicator that it does not have");
  return text("from rank ", comm->source_of(envelope), " with tag ", envelope.tag(),
              comm->name == "MPI_COMM_WORLD" ? "" : text(", on ", comm->label()));
}

}  // namespace

std::vector<std::string> describe_unreceived(const Services& services) {
  std::vector<std::string> lines;
  for (const Arrival& arrival : find_distinct(services.progress.transport(), most_shown + 1)) {
    lines.push_back(lines.size() == most_shown ? "holds more unreceived messages"
                                               : text("holds an unreceived message ",
                                                      describe(arrival, services.contexts)));
  }
  return lines;
}

}  // namespace tagline::watch

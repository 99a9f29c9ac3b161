#include "runtime/failure/obituaries.hpp"

#include <algorithm>

namespace tagline::failure {
namespace {

// Enough to empty the FIFO and the sockets' buffers, however fast the living fill them.
constexpr int most_polls = 1024;

// A dying process resets its connections before its agent can know. But its last packets take
// another way than that news.
constexpr Nanoseconds longest_overtaking = 10 * millisecond;

}  // namespace

void Obituaries::add(const News& news) {
  waiting_.push_back({news, monotonic_now(), transport_.worker.fifo().claimed()});
}

bool Obituaries::mention(ProcessName process) const {
  return std::ranges::any_of(waiting_, [&](const Obituary& one) {
    return one.news.kind != News::Kind::departure && one.news.process == process;
  });
}

std::optional<News> Obituaries::take_settled() {
  if (waiting_.empty()) return std::nullopt;
  Obituary& oldest = waiting_.front();
  const auto process = transport_.directory().find(oldest.news.process);
  if (process && oldest.news.kind == News::Kind::death_with_host &&
      !std::exchange(oldest.is_host_cut_off, true)) {
    transport_.endpoints.cut_off_host_of(*process);
  }
  const bool is_far = process && !transport_.directory().is_local(*process);
  if ((is_far && monotonic_now() < oldest.heard + longest_overtaking) || !drain(oldest))
    return std::nullopt;
  const News news = oldest.news;
  waiting_.pop_front();
  return news;
}

// A slot that is claimed and empty is the dead's, or that of a living sender who lacks a core just
// now. Only a fence can tell.
bool Obituaries::drain(const Obituary& one) {
  const AdoptedFifo& fifo = transport_.worker.fifo();
  for (int polls = 0; polls < most_polls; ++polls) {
    if (transport_.poll()) continue;
    if (fifo.has_read(one.fifo_slots)) return true;
    if (!fifo.end->is_empty()) continue;
    if (fifo.has_read(mendable_)) break;
    fifo.fill_next_slot();
  }
  if (fifo.has_read(one.fifo_slots)) return true;
  if (!fenced_) {
    fenced_ = fifo.claimed();
    link_.tell({News::Kind::fence});
  }
  return false;
}

}  // namespace tagline::failure

#include "launcher/job/failure_relay.hpp"

#include <algorithm>

namespace tagline::launcher {

using failure::News;

void FailureRelay::received(ProcessId process, ProcessName name, const News& news) {
  switch (news.kind) {
    case News::Kind::listening: return greet(process, name);
    case News::Kind::resting: return drop(process);
    case News::Kind::revocation: return revoke(news);
    case News::Kind::fence: return begin_fence(process);
    case News::Kind::pong:
      if (const auto fence = fences_.find(news.number); fence != fences_.end())
        fence->second.awaited.erase(process);
      return end_complete_fences();
    default: return;
  }
}

void FailureRelay::ended(ProcessId process, ProcessName name, News::Kind kind) {
  drop(process);
  if (kind != News::Kind::departure) return deaths_.push_back(tell_all({kind, 0, name}));
  if (latest_ == 0) return;
  for (const auto& [listener, job] : listeners_) {
    if (job != name.job) send_(listener, {kind, 0, name});
  }
}

void FailureRelay::greet(ProcessId process, ProcessName name) {
  listeners_[process] = name.job;
  for (const News& death : deaths_) send_(process, death);
  send_(process, {News::Kind::greeting, latest_, {}, static_cast<std::uint64_t>(patience_)});
}

void FailureRelay::drop(ProcessId process) {
  listeners_.erase(process);
  for (auto& [number, fence] : fences_) fence.awaited.erase(process);
  end_complete_fences();
}

// After a death, most ranks revoke the same communicator at about the same time.
void FailureRelay::revoke(const News& news) {
  constexpr std::size_t most_remembered = 256;
  const auto is_on_its_way = [&](const News& told) {
    return told.number > news.number && told.process == news.process && told.value == news.value;
  };
  if (std::ranges::any_of(recent_revocations_, is_on_its_way)) return;
  recent_revocations_.push_back(tell_all(news));
  if (recent_revocations_.size() > most_remembered) recent_revocations_.pop_front();
}

void FailureRelay::begin_fence(ProcessId asker) {
  Fence& fence = fences_[++last_fence_] = {asker};
  for (const auto& [listener, job] : listeners_) {
    fence.awaited.insert(listener);
    send_(listener, {News::Kind::ping, last_fence_});
  }
  end_complete_fences();
}

void FailureRelay::end_complete_fences() {
  std::erase_if(fences_, [&](const auto& entry) {
    if (entry.second.awaited.empty()) send_(entry.second.asker, {News::Kind::fenced});
    return entry.second.awaited.empty();
  });
}

News FailureRelay::tell_all(News news) {
  news.number = ++latest_;
  for (const auto& [listener, job] : listeners_) send_(listener, news);
  return news;
}

}  // namespace tagline::launcher

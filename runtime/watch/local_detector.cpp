#include "runtime/watch/local_detector.hpp"

#include <algorithm>

#include "runtime/base/assert.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/watch/pace.hpp"

namespace tagline::watch {

void LocalDetector::restart() {
  step_ = Step::find_orphan;
  due_ = 0;
  failures_ = doubts_ = 0;
}

Verdict LocalDetector::advance(Nanoseconds now) {
  if (now < due_) return Verdict::moving;
  TAGLINE_ASSERT(step_ == Step::find_orphan || replies_.size() == orphan_.providers.size());
  if (step_ == Step::second_snapshot) return conclude(now);
  if (step_ == Step::first_snapshot) {
    before_ = std::move(replies_);
    before_[self_] = rank_.snapshot();
    step_ = Step::second_snapshot;
    ask_providers();
  } else if (auto found = find_orphan()) {
    orphan_ = std::move(*found);
    step_ = Step::first_snapshot;
    ask_providers();
  } else {
    ask_who_finalizes();
    due_ = now + pauses_before_attempt(doubts_for_suspicion) * pause_;
  }
  return Verdict::moving;
}

// Only the main thread's wait is sure to keep the process from finishing. Failing that, it takes
// all the waits, since any thread that returned could end the others'.
std::optional<OrphanedWait> LocalDetector::find_orphan() const {
  std::optional<OrphanedWait> all = OrphanedWait{.needs_thread_test = true};
  for (const auto& [wait, is_main_thread, needs] : rank_.blocked_calls()) {
    auto one = find_orphaned_wait(needs, finalizing_, self_);
    if (one && is_main_thread && !one->needs_thread_test) return one;
    if (!one) all.reset();
    if (one && all) all->providers.merge(one->providers);
  }
  return all && !all->providers.empty() ? all : std::nullopt;
}

// A wildcard receive depends on every rank, and one that does not answer settles the matter. So no
// more ranks are asked than have answered, and a healthy job makes few endpoints for this.
void LocalDetector::ask_who_finalizes() {
  for (const BlockedCall& one : rank_.blocked_calls()) {
    for (const Need& need : one.needs.items) {
      int allowed = need.fails_with_providers() ? 1 : 0;
      for (const ProcessId provider : need.providers) {
        if (allowed == 0 || provider < 0) break;
        const bool has_answered = provider == self_ || finalizing_.contains(provider);
        allowed += has_answered ? 1 : -1;
        if (!has_answered && asked_.insert(provider).second) ask(provider, 0);
      }
    }
  }
}

void LocalDetector::ask_providers() {
  TAGLINE_ASSERT(!orphan_.providers.empty());
  replies_.clear();
  due_ = never;
  ++round_;
  for (const ProcessId rank : orphan_.providers) ask(rank, round_);
}

void LocalDetector::ask(ProcessId rank, std::uint32_t round) {
  const auto kind = rank == self_      ? Marker::Kind::query_to_self
                    : rank < job_size_ ? Marker::Kind::query
                                       : Marker::Kind::query_from_remote;
  send_(rank, bytes_of(Marker{kind, round, rank}));
}

void LocalDetector::receive(const Marker& marker, std::string_view payload, Reply reply,
                            Nanoseconds now) {
  if (marker.kind == Marker::Kind::reply) {
    take_reply(marker, payload, now);
  } else if (marker.kind == Marker::Kind::denial) {
    asked_.erase(marker.subject);
    if (finalizing_.erase(marker.subject) > 0) restart();
  } else if (marker.kind == Marker::Kind::query_from_remote && !rank_.is_leaving_other_jobs()) {
    reply(bytes_of(Marker{Marker::Kind::denial, marker.round, marker.subject}));
  } else {
    queries_.push_back({marker, std::move(reply)});
  }
}

void LocalDetector::take_reply(const Marker& marker, std::string_view snapshot, Nanoseconds now) {
  if (marker.round == 0) {
    finalizing_.insert(marker.subject);
    if (step_ == Step::find_orphan) due_ = 0;
  } else if (marker.round == round_ && step_ != Step::find_orphan) {
    Snapshot& reply = replies_[marker.subject] = decode(snapshot);
    // Another job numbers processes in its own way, so any of its sends may be for this one.
    if (marker.subject >= job_size_) {
      for (PendingSend& send : reply.pending.sends) send.to = self_;
    }
    if (replies_.size() == orphan_.providers.size()) due_ = now + pause_;
  }
}

Verdict LocalDetector::conclude(Nanoseconds now) {
  replies_[self_] = rank_.snapshot();
  // A wait may have ended, and left no other trace, before the first snapshot.
  const auto again = find_orphan();
  const Verdict verdict =
      again && again->providers == orphan_.providers
          ? judge_orphaned_wait(before_, replies_, self_, again->needs_thread_test)
          : Verdict::moving;
  step_ = Step::find_orphan;
  due_ = now + pauses_before_attempt(failures_++) * pause_;
  doubts_ = verdict == Verdict::doubtful ? doubts_ + 1 : 0;
  return verdict == Verdict::doubtful && doubts_ < doubts_for_suspicion ? Verdict::moving : verdict;
}

// A rank that waits for itself asks itself too, so that a marker follows its own messages.
void LocalDetector::answer_queries() {
  if (queries_.empty()) return;
  const bool is_finalizing = rank_.is_finalizing();
  std::erase_if(queries_, [&](const Query& query) {
    const Marker& asked = query.marker;
    if (asked.kind == Marker::Kind::query_from_remote && !rank_.is_leaving_other_jobs())
      return true;
    if (!is_finalizing && asked.kind != Marker::Kind::query_to_self) return false;
    query.reply(serialize(Marker{Marker::Kind::reply, asked.round, asked.subject}) +
                encode(rank_.snapshot()));
    return true;
  });
}

}  // namespace tagline::watch

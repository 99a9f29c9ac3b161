#include "runtime/watch/job_detector.hpp"

#include <algorithm>
#include <utility>

#include "runtime/base/assert.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/watch/pace.hpp"

namespace tagline::watch {

// The root's wave may be waiting for that rank, so it begins again.
void JobDetector::exclude(ProcessId rank) {
  if (!is_gone_.insert(rank).second) return;
  gone_.push_back(rank);
  root_ = without_gone_root({root_, job_size_}, is_gone_).root;
  if (!is_root() || found_ == Verdict::stuck) return;
  stage_ = Stage::idle;
  restart();
  begin_after(Wave::Step::first_snapshot, 0);
}

Nanoseconds JobDetector::advance(Nanoseconds now, bool is_stalled) {
  if (stage_ == Stage::idle) {
    if (!is_root() || !is_stalled || found_ == Verdict::stuck) return never;
    if (now < due_) return due_;
    due_ = now;
    begin(next_step_);
  }
  const bool is_held = wave_.step == Wave::Step::first_snapshot && !is_stalled;
  if (is_held || wave_.gone > gone_.size() || answers_due_ > 0) return never;
  if (stage_ == Stage::asked) {
    pass_on();
    return now;
  }
  add_own_part();
  stage_ = Stage::idle;
  if (parent_) {
    parent_(serialize(Marker{Marker::Kind::answer}, wave_, tally_, std::exchange(survey_, {})));
  } else {
    conclude(now);
  }
  return now;
}

void JobDetector::begin(Wave::Step step) {
  enter({static_cast<std::uint32_t>(gone_.size()), wave_.number + 1, step, job_size_}, nullptr);
}

void JobDetector::enter(const Wave& wave, Reply parent) {
  wave_ = wave;
  parent_ = std::move(parent);
  stage_ = Stage::asked;
  answers_due_ = 0;
  tally_ = {};
  survey_ = {};
  if (wave.step == Wave::Step::describe_doubt) reported_ = std::max(reported_, Verdict::doubtful);
  if (wave.step == Wave::Step::describe_deadlock) reported_ = Verdict::stuck;
}

void JobDetector::pass_on() {
  stage_ = Stage::passed_on;
  // One rank that has changed settles the matter, and spares those below it their markers.
  if (wave_.step == Wave::Step::markers) {
    tally_ = Tally::of(before_, rank_.snapshot());
    if (tally_.shows_movement) return;
    tally_ = {};
    send_markers();
  }
  const std::set<ProcessId> left_out(gone_.begin(), gone_.begin() + wave_.gone);
  for (const Subtree child : children_of({self_, wave_.end}, left_out)) {
    Wave onward = wave_;
    onward.end = child.end;
    ++answers_due_;
    owner_.send(child.root, serialize(Marker{Marker::Kind::wave}, onward));
  }
  if (wave_.step == Wave::Step::flush && parent_) owner_.flush_output();
}

// Only its receiver knows whether a send has been matched, so each marker lists the pending ones.
void JobDetector::send_markers() {
  std::map<std::int64_t, std::vector<Envelope>> sends;
  for (const auto& [envelope, to] : before_.pending.sends) sends[to].push_back(envelope);
  for (const ProcessId rank : rank_.connected_ranks()) {
    if (is_gone_.contains(rank)) continue;
    ++answers_due_;
    owner_.send_marker(rank, serialize(Marker{Marker::Kind::outward}, wave_, sends[rank]));
  }
}

void JobDetector::add_own_part() {
  if (wave_.step == Wave::Step::flush) return;
  const Snapshot now = rank_.snapshot();
  if (wave_.step == Wave::Step::first_snapshot) {
    before_ = now;
    receives_.reset();
  }
  tally_.add(Tally::of(before_, now));
  if (wave_.step >= Wave::Step::describe_doubt) survey_.add(rank_.describe());
}

void JobDetector::receive(Marker::Kind kind, std::string_view payload, Reply reply) {
  const auto wave = take<Wave>(payload);
  if (kind == Marker::Kind::wave) {
    if (wave.age() > wave_.age() && !is_root()) enter(wave, std::move(reply));
  } else if (kind == Marker::Kind::outward) {
    if (!receives_) receives_.emplace(before_.pending.receives);
    const auto fits = [&](Envelope send) { return receives_->accept(send); };
    const Tally tally{.shows_movement =
                          std::ranges::any_of(take<std::vector<Envelope>>(payload), fits)};
    reply(serialize(Marker{Marker::Kind::answer}, wave, tally, Survey{}));
  } else if (wave.age() == wave_.age() && stage_ == Stage::passed_on) {
    TAGLINE_ASSERT(answers_due_ > 0);
    --answers_due_;
    tally_.add(take<Tally>(payload));
    survey_.add(take<Survey>(payload));
  }
}

void JobDetector::conclude(Nanoseconds now) {
  using Step = Wave::Step;
  if (wave_.step == Step::flush) return;
  TAGLINE_ASSERT(tally_.shows_movement || tally_.ranks + std::int64_t{wave_.gone} == job_size_);
  const Verdict verdict = tally_.verdict();
  if (wave_.step == Step::describe_deadlock) {
    found_ = Verdict::stuck;
    return owner_.found(found_, std::exchange(survey_, {}));
  }
  // A first wave that was held for long has found a rank that has only just stalled.
  if (wave_.step == Step::first_snapshot && now - due_ > pause_) failures_ = 0;
  if (verdict == Verdict::moving) doubts_ = 0;
  // Markers go only where they can lead to something new.
  if (verdict <= found_) return attempt_later(now);
  if (wave_.step == Step::first_snapshot) return begin_after(Step::markers, now);
  if (wave_.step == Step::markers) return begin_after(Step::second_snapshot, now + pause_);
  if (wave_.step == Step::describe_doubt) {
    found_ = Verdict::doubtful;
    attempt_later(now);
    return owner_.found(found_, std::exchange(survey_, {}));
  }
  if (verdict == Verdict::stuck) return begin(Step::describe_deadlock);
  ++doubts_ < doubts_for_suspicion ? attempt_later(now) : begin(Step::describe_doubt);
}

void JobDetector::begin_after(Wave::Step step, Nanoseconds time) {
  next_step_ = step;
  due_ = time;
}

void JobDetector::attempt_later(Nanoseconds now) {
  begin_after(Wave::Step::first_snapshot, now + pauses_before_attempt(failures_) * pause_);
  failures_ = std::min(failures_ + 1, doubts_for_suspicion);
}

}  // namespace tagline::watch

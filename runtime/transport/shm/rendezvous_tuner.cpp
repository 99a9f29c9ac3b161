#include "runtime/transport/shm/rendezvous_tuner.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/transport/protocol.hpp"

namespace tagline {
namespace {

// These count messages.
constexpr int first_trial = 16;
constexpr int shortest_pause = 64;
constexpr int longest_pause = 1024;
constexpr double change_worth_a_trial = 1.5;
constexpr double gain_worth_a_change = 1.15;

// The first messages after a change of way only move the buffers between the caches. Longer ones
// overflow those anyway. Both numbers depend on the class alone.
int warm_up_for(std::int64_t length) { return length < (4 << 20) ? 2 : 0; }
int sample_for(std::int64_t length) { return length < (4 << 20) ? 6 : 3; }

}  // namespace

RendezvousTuner::SizeClass& RendezvousTuner::class_of(std::int64_t length) {
  const std::size_t doublings = std::bit_width<std::uint64_t>(length / rendezvous_bytes / 2);
  return classes_[std::min(doublings, std::size(classes_) - 1)];
}

RendezvousTuner::Choice RendezvousTuner::choose(std::int64_t length) {
  SizeClass& one = class_of(length);
  const bool has_changed = one.usual_cost > one.cost_at_trial * change_worth_a_trial ||
                           one.usual_cost * change_worth_a_trial < one.cost_at_trial;
  // Where two ranks exchange, a way may gain only if both take it. Pauses are powers of two, so
  // that their trials coincide.
  const int pause = has_changed ? shortest_pause : one.pause;
  if (++one.messages % pause == first_trial && !one.is_on_trial && one.usual_samples >= 2) {
    one.is_on_trial = true;
    one.since_trial = -warm_up_for(length) - sample_for(length);
  }
  const int number = one.since_trial;
  one.since_trial = std::min(number + 1, warm_up_for(length));
  using Role = Choice::Role;
  if (number < 0) {
    return {!one.is_single_copy, number < -sample_for(length) ? Role::unmeasured : Role::trial};
  }
  return {one.is_single_copy, number < warm_up_for(length) ? Role::unmeasured : Role::usual};
}

void RendezvousTuner::record(std::int64_t length, Choice choice, Nanoseconds matched,
                             Nanoseconds done, std::int64_t traffic) {
  const Nanoseconds previous = std::exchange(last_done_, done);
  const Nanoseconds busy = done - std::max(matched, previous);
  const std::int64_t bytes = std::max(length, traffic - std::exchange(last_traffic_, traffic));
  SizeClass& one = class_of(length);
  const bool is_trial = choice.role == Choice::Role::trial;
  // The second case is a message that was matched before the last verdict.
  if (choice.role == Choice::Role::unmeasured ||
      is_trial == (choice.is_single_copy == one.is_single_copy))
    return;
  Sample& sample = is_trial ? one.trial : one.usual;
  const double one_cost =
      std::min(static_cast<double>(done - previous + 1) / static_cast<double>(bytes),
               5 * static_cast<double>(busy + 1) / static_cast<double>(length));
  sample.sum += one_cost;
  sample.worst = std::max(sample.worst, one_cost);
  if (++sample.messages < sample_for(length)) return;
  // An interrupt may have spoilt one.
  const double cost = (sample.sum - sample.worst) / (sample.messages - 1);
  sample = {};
  if (!is_trial) {
    // The first sample includes page faults.
    one.usual_samples = std::min(one.usual_samples + 1, 3);
    if (one.usual_samples == 3) {
      one.usual_cost += (std::min(cost, 2 * one.usual_cost) - one.usual_cost) / 4;
    } else if (one.usual_samples == 1 || cost < one.usual_cost) {
      one.usual_cost = cost;
    }
    return;
  }
  one.is_on_trial = false;
  if (cost * gain_worth_a_change < one.usual_cost) {
    one.is_single_copy = choice.is_single_copy;
    one.usual_cost = cost;
    one.usual = {};
    one.pause = shortest_pause;
  } else {
    one.pause = std::min(one.pause * (cost > 1.5 * one.usual_cost ? 8 : 4), longest_pause);
  }
  one.cost_at_trial = one.usual_cost;
}

}  // namespace tagline

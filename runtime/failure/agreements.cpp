#include "runtime/failure/agreements.hpp"

#include <algorithm>

#include <utility>
#include "runtime/base/assert.hpp"
#include "runtime/base/rank_tree.hpp"

namespace tagline::failure {

void Ballot::add(const Ballot& later) {
  flag &= later.flag;
  second_flag &= later.second_flag;
  acknowledged = std::min(acknowledged, later.acknowledged);
  for (const Reservation& next : later.reservations) {
    const bool is_same = !reservations.empty() && reservations.back().position == next.position &&
                         reservations.back().local_position == next.local_position;
    if (!is_same) reservations.push_back(next);
  }
}

Agreements::Place Agreements::place() const {
  Place found;
  Subtree tree = without_gone_root({0, size_}, dead_);
  while (tree.root != self_) {
    found.parent = tree.root;
    for (const Subtree child : children_of(tree, dead_)) {
      if (child.root <= self_) tree = child;
    }
  }
  for (const Subtree child : children_of(tree, dead_)) found.children.push_back(child.root);
  return found;
}

const Vote* Agreements::ballot_of(int child) const {
  const auto found = heard_.find({begun_, child});
  const bool counts = found != heard_.end() && found->second.kind == Vote::Kind::ballot &&
                      found->second.deaths == deaths();
  return counts ? &found->second : nullptr;
}

void Agreements::begin(Ballot own) {
  TAGLINE_ASSERT(!is_under_way());
  ++begun_;
  own_ = std::move(own);
  has_voted_ = false;
  advance();
}

void Agreements::note_death(int member) {
  TAGLINE_ASSERT(member != self_);
  dead_.insert(member);
  if (!is_under_way()) return;
  has_voted_ = false;
  for (const int child : place().children)
    outbox.emplace_back(child, Vote{Vote::Kind::question, begun_, self_});
  advance();
}

void Agreements::receive(const Vote& vote) {
  if (dead_.contains(vote.sender)) return;
  if (vote.kind == Vote::Kind::decision) {
    if (is_under_way() && vote.number == begun_) decide(vote);
  } else if (vote.number == decision_.number) {
    hand_decision_to(vote.sender);
  } else if (vote.number > decision_.number) {
    Vote& latest = heard_.try_emplace({vote.number, vote.sender}, vote).first->second;
    if (std::pair(vote.kind, vote.deaths) > std::pair(latest.kind, latest.deaths)) latest = vote;
    advance();
  }
}

void Agreements::advance() {
  if (!is_under_way() || has_voted_) return;
  const auto [parent, children] = place();
  if (!std::ranges::all_of(children, [&](int child) { return ballot_of(child); })) return;
  Vote sum{Vote::Kind::ballot, begun_, self_, static_cast<std::uint32_t>(deaths()), own_};
  for (const int child : children) sum.ballot.add(ballot_of(child)->ballot);
  has_voted_ = true;
  if (!parent) return decide(std::move(sum));
  outbox.emplace_back(*parent, std::move(sum));
}

// The largest subtree comes first, since it has the longest way to go.
void Agreements::decide(Vote decision) {
  const int source = std::exchange(decision.sender, self_);
  decision.kind = Vote::Kind::decision;
  decision_ = std::move(decision);
  const auto end = heard_.lower_bound({begun_ + 1, 0});
  for (auto one = std::make_reverse_iterator(end); one != heard_.rend(); ++one) {
    if (one->second.sender != source) hand_decision_to(one->second.sender);
  }
  heard_.erase(heard_.begin(), end);
}

void Agreements::hand_decision_to(int member) {
  if (decision_.number > 0 && !dead_.contains(member)) outbox.emplace_back(member, decision_);
}

std::vector<int> Agreements::awaited() const {
  auto [parent, children] = place();
  if (has_voted_ && parent) return {*parent};
  std::erase_if(children, [&](int child) { return ballot_of(child); });
  return children;
}

}  // namespace tagline::failure

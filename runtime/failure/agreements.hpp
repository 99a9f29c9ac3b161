// One member's part in the agreements of a group, any of whose members may die at any time. It does
// no I/O itself.
//
// All members learn of deaths in one order, so their number names a view, and each view has a tree
// of the living. Ballots climb that tree, and its root decides once it has one from everybody in
// its own view. The decision goes back to whoever has sent anything for it. So it takes 2 log n
// rounds.
//
// After a death, a member that has not decided sends its ballot again and questions its children.
// One that has decided answers with the decision, and never votes again. Nobody takes a decision
// from a member that is dead in its view. So a root can decide only if no living member knows, or
// will ever learn, an earlier root's decision.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace tagline::failure {

// The ranges that members have reserved for a new communicator. It holds from `first` up to the
// next.
struct Reservation {
  std::strong_ordering operator<=>(const Reservation&) const = default;

  std::int64_t first;
  std::uint64_t position;
  std::uint64_t local_position;
};

struct Ballot {
  std::strong_ordering operator<=>(const Ballot&) const = default;

  // `later` is of members that come after this one's.
  void add(const Ballot& later);

  // An intercommunicator's second group has the second.
  std::int32_t flag = ~0;
  std::int32_t second_flag = ~0;

  std::uint32_t acknowledged = UINT32_MAX;  // The fewest deaths that any member has.
  std::vector<Reservation> reservations;
};

struct Vote {
  enum class Kind : std::uint8_t { question, ballot, decision };

  std::strong_ordering operator<=>(const Vote&) const = default;

  Kind kind = Kind::question;
  std::uint32_t number = 0;  // Of the agreement, from 1.
  int sender = 0;
  std::uint32_t deaths = 0;  // The view in which the ballots were counted.
  Ballot ballot;
};

class Agreements {
 public:
  Agreements(int self, int size) : self_(self), size_(size) {}

  std::strong_ordering operator<=>(const Agreements&) const = default;

  // Only once the one before has its result.
  void begin(Ballot own);

  void note_death(int member);
  std::size_t deaths() const { return dead_.size(); }

  void receive(const Vote& vote);

  // Of the latest that has begun. It is null until this member also knows of the deaths in it.
  const Vote* result() const {
    return decision_.number == begun_ && decision_.deaths <= deaths() ? &decision_ : nullptr;
  }

  // For a member that will not be there to be asked.
  void hand_decision_to(int member);

  std::vector<int> awaited() const;

  // What is to be sent, and to whom. It may arrive in any order.
  std::vector<std::pair<int, Vote>> outbox;

 private:
  struct Place {
    std::optional<int> parent;
    std::vector<int> children;
  };

  bool is_under_way() const { return decision_.number < begun_; }
  Place place() const;
  const Vote* ballot_of(int child) const;
  void advance();
  void decide(Vote decision);

  int self_;
  int size_;
  std::set<int> dead_;
  std::uint32_t begun_ = 0;
  Ballot own_;
  bool has_voted_ = false;  // In this view.

  // The latest. When the next is made, every living member has this one.
  Vote decision_;

  std::map<std::pair<std::uint32_t, int>, Vote> heard_;  // By number and sender.
};

}  // namespace tagline::failure

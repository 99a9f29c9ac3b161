// The agreement of ULFM, under every order of its messages, its members' deaths and the news of
// those.
#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <unordered_set>
#include <vector>

#include "runtime/failure/agreements.hpp"
#include "tests/support/catch.hpp"

using namespace tagline::failure;

namespace {

Ballot ballot_of(int member, int agreement) {
  return {.flag = ~(1 << member),
          .reservations = {{member, static_cast<std::uint64_t>(agreement),
                            static_cast<std::uint64_t>(member % 2)}}};
}

struct Member {
  std::strong_ordering operator<=>(const Member&) const = default;

  Agreements agreements;
  int begun = 0;
  std::vector<Vote> results;
};

// Most states of a group are made of the same few members and messages, so each of those gets a
// number.
template <class T>
class Numbered {
 public:
  char32_t number_of(const T& value) {
    const auto [found, is_new] = numbers_.try_emplace(value, values_.size());
    if (is_new) values_.push_back(&found->first);
    return found->second;
  }

  const T& operator[](char32_t number) const { return *values_[number]; }

 private:
  std::map<T, char32_t> numbers_;
  std::vector<const T*> values_;
};

class Explorer {
 public:
  Explorer(int size, int most_deaths, int agreements)
      : size_(size), most_deaths_(most_deaths), agreements_(agreements) {}

  // Gives the number of states in which nothing is left to do. In each, all survivors must agree.
  std::size_t explore() {
    Group start;
    for (int member = 0; member < size_; ++member)
      start.members += members_.number_of({Agreements(member, size_)});
    visit(std::move(start));
    std::size_t ends = 0;
    while (!unexplored_.empty()) {
      const Group group = std::move(unexplored_.back());
      unexplored_.pop_back();
      if (!move_on(group)) {
        check(group);
        ++ends;
      }
      for (int member = 0; member < size_ && std::ssize(group.dead) < most_deaths_; ++member) {
        if (group.is_alive(member)) kill(group, member);
      }
    }
    return ends;
  }

 private:
  struct Group {
    bool is_alive(int member) const {
      return dead.find(static_cast<char32_t>(member)) == std::u32string::npos;
    }

    std::u32string members;
    std::u32string dead;      // In order.
    std::u32string messages;  // Sorted, since any may arrive next.
  };

  void visit(Group group) {
    std::ranges::sort(group.messages);
    if (seen_
            .insert(group.members + static_cast<char32_t>(group.dead.size()) + group.dead +
                    group.messages)
            .second)
      unexplored_.push_back(std::move(group));
  }

  // What the dead have sent may still arrive, or be ignored once the news has.
  void kill(Group group, int member) {
    group.dead += static_cast<char32_t>(member);
    group.members[member] = 0;
    std::erase_if(group.messages,
                  [&](char32_t message) { return messages_[message].first == member; });
    visit(std::move(group));
  }

  void change(Group group, int who, const auto& step) {
    Member member = members_[group.members[who]];
    step(member);
    if (const Vote* result = member.agreements.result();
        result && std::ssize(member.results) < member.begun) {
      member.results.push_back(*result);
      member.results.back().sender = 0;
    }
    for (const auto& message : std::exchange(member.agreements.outbox, {})) {
      if (group.is_alive(message.first)) group.messages += messages_.number_of(message);
    }
    group.members[who] = members_.number_of(member);
    visit(std::move(group));
  }

  // False if nothing can happen but another death.
  bool move_on(const Group& group) {
    bool can_move = !group.messages.empty();
    for (std::size_t i = 0; i < group.messages.size(); ++i) {
      const auto& message = messages_[group.messages[i]];
      Group rest = group;
      rest.messages.erase(i, 1);
      change(std::move(rest), message.first,
             [&](Member& member) { member.agreements.receive(message.second); });
    }
    for (int who = 0; who < size_; ++who) {
      if (!group.is_alive(who)) continue;
      const Member& now = members_[group.members[who]];
      if (const std::size_t known = now.agreements.deaths(); known < group.dead.size()) {
        change(group, who, [&](Member& member) {
          member.agreements.note_death(static_cast<int>(group.dead[known]));
        });
        can_move = true;
      }
      if (now.begun == std::ssize(now.results) && now.begun < agreements_) {
        change(group, who,
               [&](Member& member) { member.agreements.begin(ballot_of(who, ++member.begun)); });
        can_move = true;
      }
    }
    return can_move;
  }

  // A decision holds the ballots of exactly those who are alive in its view.
  void check(const Group& group) const {
    std::set<std::vector<Vote>> outcomes;
    for (int who = 0; who < size_; ++who) {
      if (group.is_alive(who)) outcomes.insert(members_[group.members[who]].results);
    }
    REQUIRE((outcomes.size() == 1 && std::ssize(*outcomes.begin()) == agreements_));
    for (const Vote& decision : *outcomes.begin()) {
      const Group view{.dead = group.dead.substr(0, decision.deaths)};
      Ballot expected;
      for (int who = 0; who < size_; ++who) {
        if (view.is_alive(who)) expected.add(ballot_of(who, static_cast<int>(decision.number)));
      }
      REQUIRE((decision.ballot == expected));
    }
  }

  int size_;
  int most_deaths_;
  int agreements_;
  Numbered<Member> members_;
  Numbered<std::pair<int, Vote>> messages_;
  std::unordered_set<std::u32string> seen_;
  std::vector<Group> unexplored_;
};

}  // namespace

TEST_CASE("survivors agree whoever dies, whenever") {
  CHECK(Explorer(1, 0, 3).explore() == 1);
  CHECK(Explorer(2, 1, 3).explore() > 1);
  CHECK(Explorer(3, 2, 3).explore() > 1);
  CHECK(Explorer(4, 3, 1).explore() > 1);
  CHECK(Explorer(4, 1, 2).explore() > 1);
  CHECK(Explorer(5, 1, 1).explore() > 1);
}

TEST_CASE("survivors of larger groups agree whoever dies, whenever", "[.][largest]") {
  CHECK(Explorer(4, 3, 2).explore() > 1);
  CHECK(Explorer(5, 2, 1).explore() > 1);
  CHECK(Explorer(7, 1, 1).explore() > 1);
}

TEST_CASE("an agreement without deaths takes 2 log n rounds, and two messages a member") {
  for (const int size : {2, 3, 100, 1024, 20000}) {
    std::vector<Agreements> members;
    members.reserve(size);
    for (int member = 0; member < size; ++member)
      members.emplace_back(member, size).begin({.reservations = {{member, 7, 0}}});
    int rounds = 0;
    int messages = 0;
    for (;; ++rounds) {
      std::vector<std::pair<int, Vote>> sent;
      for (Agreements& member : members)
        std::ranges::move(std::exchange(member.outbox, {}), std::back_inserter(sent));
      if (sent.empty()) break;
      messages += static_cast<int>(sent.size());
      for (const auto& [to, vote] : sent) members[to].receive(vote);
    }
    CHECK(std::ranges::all_of(members, [](const Agreements& member) {
      return member.result() && member.result()->ballot.reservations.size() == 1;
    }));
    CHECK(rounds <= 2 * static_cast<int>(std::bit_width<unsigned>(size - 1)));
    CHECK(messages == 2 * (size - 1));
  }
}

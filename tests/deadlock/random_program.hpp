// A random message program, and a serial model that says whether it finishes.
//
// No race decides what matches: a wildcard source comes only with a tag that one message has.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

enum class Action : std::uint8_t { send, receive, probe, wait, barrier, allreduce, sleep };
enum class Mode : std::uint8_t { eager, synchronous, large };

constexpr int wildcard = -1;

struct Step {
  Action action;
  int peer = 0;
  int tag = 0;
  Mode mode = Mode::eager;
  bool blocks = true;
};

// The steps of each rank. The last is a wait, which is for all of the rank's requests.
using Program = std::vector<std::vector<Step>>;

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed), program_(2 + below(5)) {}

  // Steps that would finish, and then a few mistakes, which may or may not be fatal.
  Program generate() {
    for (int left = 4 + below(30); left > 0; --left) add_event();
    for (int left = below(4); left > 0; --left) add_mistake(program_[any_rank()]);
    for (auto& steps : program_) steps.push_back({Action::wait});
    return program_;
  }

 private:
  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }
  int any_rank() { return below(program_.size()); }

  void add_event() {
    const int choice = below(12);
    if (choice == 0) {
      const Action action = below(2) == 0 ? Action::barrier : Action::allreduce;
      for (auto& steps : program_) steps.push_back({action});
    } else if (choice <= 2) {
      program_[any_rank()].push_back({choice == 1 ? Action::sleep : Action::wait});
    } else {
      add_message();
    }
  }

  void add_message() {
    const int from = any_rank();
    const int to = any_rank();
    const bool any_source = below(5) == 0;
    const int tag = any_source ? ++last_unique_tag_ : below(3);
    const auto mode = static_cast<Mode>(below(3));
    program_[from].push_back({Action::send, to, tag, mode, from != to && below(3) != 0});
    Step receive{Action::probe, any_source ? wildcard : from,
                 !any_source && below(5) == 0 ? wildcard : tag};
    if (below(6) == 0) program_[to].push_back(receive);
    receive.action = Action::receive;
    receive.blocks = below(3) != 0;
    program_[to].push_back(receive);
  }

  void add_mistake(std::vector<Step>& steps) {
    if (steps.empty()) return;
    const auto step = steps.begin() + below(steps.size());
    const int choice = below(6);
    if (choice == 0) {
      steps.erase(step);
    } else if (choice == 1) {
      steps.erase(step, steps.end());
    } else if (choice == 2 && step->peer != wildcard) {
      step->tag = below(3);
    } else {
      std::iter_swap(step, steps.begin() + below(steps.size()));
    }
  }

  std::mt19937 random_;
  Program program_;
  int last_unique_tag_ = 100;
};

class Model {
 public:
  explicit Model(const Program& program) : program_(program), ranks_(program.size()) {}

  bool finishes() {
    for (bool moved = true; moved;) {
      moved = end_collective();
      for (int rank = 0; rank < std::ssize(ranks_); ++rank) {
        while (current(rank) && advance(rank)) moved = true;
      }
    }
    for (int rank = 0; rank < std::ssize(ranks_); ++rank) {
      if (current(rank)) return false;
    }
    return true;
  }

 private:
  struct Posted {
    int owner;
    const Step* step;
  };
  struct Rank {
    std::size_t next = 0;
    bool has_posted = false;
    std::vector<const Step*> unfinished;
    std::vector<Posted> arrived;
    std::vector<Posted> receives;
  };

  const Step* current(int rank) const {
    return ranks_[rank].next < program_[rank].size() ? &program_[rank][ranks_[rank].next] : nullptr;
  }

  static bool accepts(const Step& receive, const Posted& send) {
    return (receive.peer == wildcard || receive.peer == send.owner) &&
           (receive.tag == wildcard || receive.tag == send.step->tag);
  }

  void match(Rank& receiver) {
    for (auto receive = receiver.receives.begin(); receive != receiver.receives.end(); ++receive) {
      const auto send = std::ranges::find_if(
          receiver.arrived, [&](const Posted& sent) { return accepts(*receive->step, sent); });
      if (send == receiver.arrived.end()) continue;
      std::erase(ranks_[send->owner].unfinished, send->step);
      std::erase(receiver.unfinished, receive->step);
      receiver.arrived.erase(send);
      receiver.receives.erase(receive);
      return;
    }
  }

  void post(int rank, const Step& step) {
    const bool is_send = step.action == Action::send;
    if (!is_send || step.mode != Mode::eager) ranks_[rank].unfinished.push_back(&step);
    Rank& receiver = ranks_[is_send ? step.peer : rank];
    (is_send ? receiver.arrived : receiver.receives).push_back({rank, &step});
    match(receiver);
  }

  static bool is_over(const Rank& rank, const Step& step) {
    switch (step.action) {
      case Action::send:
      case Action::receive: return !step.blocks || std::ranges::count(rank.unfinished, &step) == 0;
      case Action::probe:
        return std::ranges::any_of(rank.arrived,
                                   [&](const Posted& sent) { return accepts(step, sent); });
      case Action::wait: return rank.unfinished.empty();
      default: return step.action == Action::sleep;
    }
  }

  // True if anything happened.
  bool advance(int number) {
    Rank& rank = ranks_[number];
    const Step& step = *current(number);
    if (step.action <= Action::receive && !rank.has_posted) {
      post(number, step);
      return rank.has_posted = true;
    }
    if (!is_over(rank, step)) return false;
    rank.has_posted = false;
    ++rank.next;
    return true;
  }

  bool end_collective() {
    const Action action = current(0) ? current(0)->action : Action::sleep;
    if (action != Action::barrier && action != Action::allreduce) return false;
    for (int rank = 0; rank < std::ssize(ranks_); ++rank) {
      if (!current(rank) || current(rank)->action != action) return false;
    }
    for (Rank& rank : ranks_) ++rank.next;
    return true;
  }

  const Program& program_;
  std::vector<Rank> ranks_;
};

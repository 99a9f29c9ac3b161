#include "runtime/report/blame.hpp"

#include <algorithm>

namespace tagline::report {
namespace {

// A rank's waiting in one collective.
struct Waiter {
  double seconds = 0;
  int mostly_for = -1;
  double seconds_for_that = 0;
};
using Waiters = std::map<int, Waiter>;

void add_waiters(const CallSite& site, Waiters& waiters) {
  for (const auto& [rank, cost] : site.ranks) waiters[rank];
  for (const auto& [pair, seconds] : site.collective_waits) {
    Waiter& waiter = waiters[pair.first];
    waiter.seconds += seconds;
    if (seconds <= waiter.seconds_for_that) continue;
    waiter.mostly_for = pair.second;
    waiter.seconds_for_that = seconds;
  }
}

// Ranks mostly make a collective call at one site. One that does not is looked for at the others.
class Chains {
 public:
  Chains(const CallSite& site, const Waiters& in_function) : in_function_(in_function) {
    add_waiters(site, at_site_);
  }

  // The shares of the ranks that are behind `rank`'s waiting for `awaited`. Each in the chain
  // passes on as much as it has waited itself.
  std::vector<std::pair<int, double>> causes(int rank, int awaited) const {
    constexpr std::size_t longest_chain = 64;
    constexpr double negligible = 0.05;
    std::vector<std::pair<int, double>> shares{{awaited, 1}};
    while (shares.size() < longest_chain) {
      auto& [last, share] = shares.back();
      const Waiter waiter = waiter_of(last);
      const double passed = std::min(share, waiter.seconds / waiter_of(rank).seconds);
      if (passed < negligible) break;
      const int next = waiter.mostly_for;
      if (next == rank || std::ranges::count(shares, next, &std::pair<int, double>::first) > 0) {
        // If most of it goes round in a circle, the ranks are late in turns.
        if (passed > 0.5) return {{awaited, 1}};
        break;
      }
      share -= passed;
      shares.emplace_back(next, passed);
    }
    return shares;
  }

 private:
  Waiter waiter_of(int rank) const {
    for (const Waiters* waiters : {&at_site_, &in_function_}) {
      if (const auto found = waiters->find(rank); found != waiters->end()) return found->second;
    }
    return {};
  }

  Waiters at_site_;
  const Waiters& in_function_;
};

// The launcher's barrier names nobody, but the rank that came last has waited least.
void blame_last_to_finalize(const std::vector<std::unique_ptr<CallSite>>& sites) {
  std::pair<double, int> least{0, -1};
  for (const auto& site : sites) {
    if (site->function != "MPI_Finalize") continue;
    for (const auto& [rank, cost] : site->ranks) {
      if (least.second < 0 || cost.waiting < least.first) least = {cost.waiting, rank};
    }
  }
  for (const auto& site : sites) {
    if (site->function != "MPI_Finalize") continue;
    site->waits.clear();
    site->collective_waits.clear();
    for (const auto& [rank, cost] : site->ranks) {
      if (cost.waiting > least.first)
        site->waits[{rank, least.second}] = cost.waiting - least.first;
    }
  }
}

}  // namespace

void find_causes(const std::vector<std::unique_ptr<CallSite>>& sites) {
  blame_last_to_finalize(sites);
  std::map<std::string, Waiters> by_function;
  for (const auto& site : sites) add_waiters(*site, by_function[site->function]);
  for (const auto& site : sites) {
    const Chains chains(*site, by_function[site->function]);
    for (const auto& [pair, seconds] : site->collective_waits) {
      for (const auto& [cause, share] : chains.causes(pair.first, pair.second)) {
        if (share > 0) site->waits[{pair.first, cause}] += seconds * share;
      }
    }
    site->collective_waits.clear();
  }
}

}  // namespace tagline::report

#include "runtime/report/findings.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/base/number_list.hpp"
#include "runtime/base/text.hpp"

namespace tagline::report {
namespace {

// By the seconds that are at stake for a rank.
using Findings = std::multimap<double, std::string, std::greater<>>;

// Less than this, or than that share of the run, is not worth a finding.
constexpr double least_seconds = 0.005;
constexpr double least_share = 0.03;

std::string with_one_decimal(double number) {
  const long long tenths = std::llround(number * 10);
  return text(tenths / 10, ".", tenths % 10);
}

std::string ranks_in_words(const std::vector<int>& ranks) {
  constexpr std::size_t longest_list = 32;
  const std::string list = describe_numbers(ranks);
  if (list.size() > longest_list) return text(ranks.size(), " ranks");
  return text(ranks.size() == 1 ? "rank " : "ranks ", list);
}

// Those with at least a third of the greatest value.
std::vector<int> leading_ranks(const std::map<int, double>& seconds) {
  double most = 0;
  for (const auto& [rank, time] : seconds) most = std::max(most, time);
  std::vector<int> ranks;
  for (const auto& [rank, time] : seconds) {
    if (time > 0 && time >= most / 3) ranks.push_back(rank);
  }
  return ranks;
}

std::string causes_in_words(const CallSite& site, const std::vector<int>& waiters) {
  std::map<int, double> awaited;
  double known = 0;
  for (const auto& [pair, seconds] : site.waits) {
    awaited[pair.second] += seconds;
    known += seconds;
  }
  const std::vector<int> causes = leading_ranks(awaited);
  if (causes.empty() || known < site.total.waiting / 2) return "";
  const auto also_waiting = std::ranges::count_if(
      causes, [&](int rank) { return std::ranges::binary_search(waiters, rank); });
  if (also_waiting > 1 && also_waiting * 2 > std::ssize(waiters)) return " for each other";
  return text(" for ", ranks_in_words(causes));
}

void find_waiting(const CallSite& site, Findings& findings) {
  std::map<int, double> waiting;
  for (const auto& [rank, cost] : site.ranks) waiting[rank] = cost.waiting;
  const std::vector<int> waiters = leading_ranks(waiting);
  if (waiters.empty()) return;
  double mean = 0;
  for (const int rank : waiters) mean += waiting[rank] / static_cast<double>(waiters.size());
  findings.emplace(
      mean, text(ranks_in_words(waiters), waiters.size() == 1 ? " waits " : " wait ",
                 duration_in_words(mean), " in ", site.briefly(), causes_in_words(site, waiters)));
}

double recorded_ranks(const Profile& profile) {
  return static_cast<double>(
      std::ranges::count_if(profile.ranks, [](const Rank& rank) { return rank.record; }));
}

void find_imbalance(const Profile& profile, Findings& findings) {
  const auto busiest = std::ranges::max_element(profile.ranks, {}, &Rank::outside_mpi);
  const double mean = (profile.seconds - profile.in_mpi) / recorded_ranks(profile);
  const double most = busiest->outside_mpi();
  if (most <= mean * 1.2) return;
  findings.emplace(most - mean, text("rank ", busiest - profile.ranks.begin(), " computes for ",
                                     duration_in_words(most), ", ", with_one_decimal(most / mean),
                                     " times as long as the average rank"));
}

void find_short_messages(const Profile& profile, Findings& findings) {
  constexpr int short_bits = 8;
  constexpr double many_a_second = 50'000;
  const auto& counts = profile.sizes[messages];
  const double all = std::accumulate(counts.begin(), counts.end(), 0.0);
  const double short_ones = std::accumulate(counts.begin(), counts.begin() + short_bits + 1, 0.0);
  if (short_ones < all * 0.8 || short_ones < many_a_second * profile.seconds) return;
  findings.emplace((profile.in_mpi - profile.waiting) / recorded_ranks(profile),
                   text(share_in_words(short_ones, all), " of ", std::llround(all),
                        " messages are under 256 bytes; fewer and longer ones would cost less"));
}

void find_resources(const Profile& profile, const std::map<std::string, Cost>& costs,
                    const char* kind, Findings& findings) {
  for (const auto& [name, cost] : costs) {
    const double mean = cost.seconds / recorded_ranks(profile);
    findings.emplace(
        mean, text("the average rank spends ", duration_in_words(mean), " on ",
                   name.empty() ? text("unnamed ", kind, "s") : text("the ", kind, " ", name)));
  }
}

std::vector<int> ranks_where(const Profile& profile, bool (*holds)(const Rank&)) {
  std::vector<int> ranks;
  for (int number = 0; number < std::ssize(profile.ranks); ++number) {
    if (holds(profile.ranks[number])) ranks.push_back(number);
  }
  return ranks;
}

}  // namespace

Words findings_of(const Profile& profile) {
  Findings findings;
  for (const auto& site : profile.sites) find_waiting(*site, findings);
  find_imbalance(profile, findings);
  find_short_messages(profile, findings);
  find_resources(profile, profile.window_costs, "window", findings);
  find_resources(profile, profile.file_costs, "file", findings);
  Words worth_saying;
  for (const auto& [seconds, finding] : findings) {
    if (seconds < std::max(least_seconds, profile.longest_run * least_share)) break;
    worth_saying.push_back(finding);
  }
  return worth_saying;
}

Words caveats_of(const Profile& profile) {
  Words caveats;
  const auto add = [&](bool (*holds)(const Rank&), const char* what) {
    const std::vector<int> ranks = ranks_where(profile, holds);
    if (!ranks.empty()) caveats.push_back(text(ranks_in_words(ranks), what));
  };
  add([](const Rank& rank) { return rank.record && !rank.record->header.has_finished; },
      " did not finish, so this is the run until then");
  add([](const Rank& rank) { return !rank.record; }, " left no record");
  add([](const Rank& rank) { return rank.record && rank.record->header.is_full; },
      " ran out of room for records, so some call sites or peers are missing");
  return caveats;
}

std::string duration_in_words(double seconds) {
  const auto [number, unit] = seconds >= 0.9995      ? std::pair(seconds, " s")
                              : seconds >= 0.0009995 ? std::pair(seconds * 1e3, " ms")
                                                     : std::pair(seconds * 1e6, " us");
  return text(number < 9.95 ? with_one_decimal(number) : text(std::llround(number)), unit);
}

std::string share_in_words(double part, double whole) {
  return text(whole > 0 ? std::llround(part / whole * 100) : 0, "%");
}

}  // namespace tagline::report

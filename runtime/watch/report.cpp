#include "runtime/watch/report.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/base/text.hpp"
#include "runtime/progress/awaited.hpp"
#include "runtime/watch/rows.hpp"

namespace tagline::watch {
namespace {

// Whom a rank hears from in a collective is the algorithm's affair. What the user needs to know is
// who keeps all of them waiting: the awaited ranks that are not in that same call.
class MissingRanks {
 public:
  explicit MissingRanks(const Survey& survey) {
    for (const auto& [rank, description] : survey.ranks) {
      for (const WaitReport& wait : description.waits) {
        for (const NeedReport& need : wait.needs) {
          if (need.awaited.empty()) continue;
          Call& call = calls_[{need.sequence, wait.call, need.what}];
          call.present.insert(rank);
          call.awaited.insert(need.awaited.begin(), need.awaited.end());
        }
      }
    }
  }

  std::string describe(const WaitReport& wait, const NeedReport& need) const {
    if (need.awaited.empty()) return need.what;
    const Call& call = calls_.at({need.sequence, wait.call, need.what});
    std::vector<int> absent;
    std::ranges::set_difference(call.awaited, call.present, std::back_inserter(absent));
    if (absent.empty()) return need.what;
    const bool is_world = need.what.starts_with("on MPI_COMM_WORLD");
    return text(need.what, ", waiting for ", is_world ? "" : "world ", name_ranks(absent));
  }

 private:
  struct Call {
    std::set<int> present;
    std::set<int> awaited;
  };

  std::map<std::tuple<Turn, std::string, std::string>, Call> calls_;
};

class Describer {
 public:
  Describer(const Survey& survey, bool shows_doubts)
      : missing_ranks_(survey), shows_doubts_(shows_doubts) {}

  Entry describe(const Description& rank) {
    Entry entry;
    for (const WaitReport& wait : rank.waits) add(wait, entry);
    for (const std::string& line : rank.unreceived) entry.push_back({line});
    for (const std::string& doubt : rank.doubts) {
      if (shows_doubts_) entry.push_back({text("but ", doubt)});
    }
    return entry;
  }

 private:
  void add(const WaitReport& wait, Entry& entry) {
    const auto [place, is_new] = places_.try_emplace(wait.caller);
    if (is_new) place->second = symbolizer_.look_up(wait.caller).in_words();
    entry.push_back({wait.call, place->second});
    const char* link = wait.one_suffices ? "  or" : "  and";
    for (const NeedReport& need : wait.needs) {
      if (&need != wait.needs.data()) entry.push_back({link});
      entry.back().words += text(" ", missing_ranks_.describe(wait, need));
    }
    if (wait.further_needs > 0) entry.push_back({text(link, " ", wait.further_needs, " more")});
  }

  MissingRanks missing_ranks_;
  bool shows_doubts_;
  Symbolizer symbolizer_;
  std::map<CodePlace, std::string> places_;
};

Entry entry_for(Presence presence) {
  switch (presence) {
    case Presence::unstarted: return {{"outside MPI, and has not started it"}};
    case Presence::started: return {{"outside MPI, or in calls that do not wait"}};
    case Presence::gone: return {{"has exited"}};
    case Presence::unasked: break;
  }
  return {};
}

// Only the first on each communicator, since the later ones mostly follow from it.
std::string describe_disagreements(const Survey& survey) {
  constexpr std::size_t most_shown = 4;
  std::map<Turn, std::map<std::string, std::vector<int>>> callers;
  std::map<std::uint64_t, std::string> labels;
  for (const auto& [call, ranks] : survey.callers) {
    const std::string root = call.root < 0 ? "" : text(" with root ", call.root);
    std::vector<int>& all = callers[call.sequence][call.kind + root];
    all.insert(all.end(), ranks.begin(), ranks.end());
    labels.try_emplace(call.sequence.comm, call.comm_label);
  }
  std::string lines;
  std::set<std::uint64_t> told;
  for (const auto& [sequence, calls] : callers) {
    if (calls.size() < 2 || told.size() == most_shown || !told.insert(sequence.comm).second)
      continue;
    const bool is_nonblocking = sequence.number >= Need::nonblocking_sequences;
    lines += text("\n  the ranks disagree on ", is_nonblocking ? "nonblocking " : "", "collective ",
                  sequence.number % Need::nonblocking_sequences + 1, " on ",
                  labels.at(sequence.comm), ":");
    std::size_t shown = 0;
    for (const auto& [call, ranks] : calls) {
      if (shown++ < most_shown) lines += text("\n    ", name_ranks(ranks), " called ", call);
    }
    if (shown > most_shown) lines += text("\n    and ", shown - most_shown, " more variants");
  }
  return lines;
}

}  // namespace

std::string format_report(const std::vector<Presence>& ranks, const Survey& survey,
                          bool shows_doubts) {
  Describer describer(survey, shows_doubts);
  std::vector<Entry> entries;
  for (int rank = 0; rank < std::ssize(ranks); ++rank) {
    const auto found = survey.ranks.find(rank);
    Entry entry = found == survey.ranks.end() ? Entry{} : describer.describe(found->second);
    entries.push_back(entry.empty() ? entry_for(ranks[rank]) : std::move(entry));
  }
  return format_rows(entries) + describe_disagreements(survey);
}

}  // namespace tagline::watch

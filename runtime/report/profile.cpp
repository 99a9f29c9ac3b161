#include "runtime/report/profile.hpp"

#include <algorithm>
#include <tuple>

#include "runtime/base/text.hpp"
#include "runtime/report/blame.hpp"

namespace tagline::report {
namespace {

// Sites that read alike are one: a compiler may make several calls of one line.
auto identity_of(const std::string& function, const SourcePlace& place) {
  return std::tuple(function, place.object, place.in_words());
}

Cost cost_of(const Tally& tally) {
  return {tally.calls, seconds_of(tally.time), seconds_of(tally.waiting), seconds_of(tally.longest),
          tally.sent,  tally.received};
}

// Sums wrap around rather than overflow, whatever a record holds.
void add_count(std::int64_t& sum, std::int64_t more) { __builtin_add_overflow(sum, more, &sum); }

}  // namespace

void Cost::add(const Cost& more) {
  add_count(calls, more.calls);
  seconds += more.seconds;
  waiting += more.waiting;
  longest = std::max(longest, more.longest);
  add_count(sent, more.sent);
  add_count(received, more.received);
}

std::string CallSite::briefly() const {
  const std::string where = place.briefly();
  return where.empty() ? function : text(function, " (", where, ")");
}

Profile::Profile(const std::vector<Record>& records) {
  for (const Record& record : records) {
    const JobRanks job{static_cast<int>(ranks.size()), static_cast<int>(record.header.job_size)};
    if (jobs_.emplace(record.header.process.job, job).second) ranks.resize(job.first + job.size);
    if (program.empty()) program = record.program;
  }
  add_sites(records);
  for (int number = 0; number < std::ssize(ranks); ++number) {
    Rank& rank = ranks[number];
    if (!rank.record) continue;
    rank.seconds = seconds_of(rank.record->header.recorded);
    rank.in_mpi = seconds_of(rank.record->header.in_mpi);
    // Threads that wait at once count once.
    rank.waiting = std::min(rank.waiting, rank.in_mpi);
    longest_run = std::max(longest_run, rank.seconds);
    seconds += rank.seconds;
    in_mpi += rank.in_mpi;
    waiting += rank.waiting;
    add_traffic(number, *rank.record);
  }
  find_causes(sites);
  for (const auto& site : sites) {
    for (const auto& [pair, time] : site->waits) ranks[pair.second].awaited += time;
  }
}

int Profile::rank_of(ProcessKey process) const {
  const auto job = jobs_.find(process.job);
  if (job == jobs_.end() || process.rank < 0 || process.rank >= job->second.size) return -1;
  return job->second.first + static_cast<int>(process.rank);
}

int Profile::rank_of(const Record& record, Offset peer) const {
  const auto found = record.peers.find(peer);
  return found == record.peers.end() ? -1 : rank_of(found->second.process);
}

void Profile::add_sites(const std::vector<Record>& records) {
  Symbolizer symbolizer;
  std::map<std::pair<std::string, CodePlace>, CallSite*> by_address;
  std::map<decltype(identity_of({}, {})), CallSite*> by_line;
  const auto merged = [&](const Record::Site& own) -> CallSite& {
    CallSite*& known = by_address[{own.function, own.place}];
    if (known) return *known;
    const SourcePlace place = symbolizer.look_up(own.place);
    CallSite*& site = by_line[identity_of(own.function, place)];
    if (!site) site = sites.emplace_back(new CallSite{own.function, place}).get();
    return *(known = site);
  };
  for (const Record& record : records) {
    const int number = rank_of(record.header.process);
    if (number < 0 || ranks[number].record) continue;
    Rank& rank = ranks[number];
    rank.record = &record;
    for (const auto& [offset, own] : record.sites) {
      CallSite& site = merged(own);
      site.total.add(cost_of(own.tally));
      site.ranks[number].add(cost_of(own.tally));
      rank.waiting += seconds_of(own.tally.waiting);
      rank.sites[offset] = &site;
      if (own.is_open && !record.header.has_finished) rank.last_site = &site;
    }
    for (const auto& [offset, wait] : record.waits) {
      const int awaited = rank_of(record, wait.peer);
      if (awaited < 0 || wait.time <= 0) continue;
      CallSite& site = merged(record.sites.at(wait.tally));
      (wait.is_collective ? site.collective_waits : site.waits)[{number, awaited}] +=
          seconds_of(wait.time);
    }
  }
  std::ranges::stable_sort(sites, std::greater(),
                           [](const auto& site) { return site->total.seconds; });
}

void Profile::add_traffic(int rank, const Record& record) {
  for (const auto& [offset, peer] : record.peers) {
    const int other = rank_of(peer.process);
    if (other < 0) continue;
    for (const Route route : {messages, windows, collectives}) {
      if (peer.traffic[route].count > 0)
        traffic[route].push_back({rank, other, peer.traffic[route]});
    }
    if (const Volume& reads = peer.traffic[window_reads]; reads.count > 0)
      traffic[windows].push_back({other, rank, reads});
  }
  for (int route = 0; route < routes; ++route) {
    for (int bits = 0; bits < size_classes; ++bits)
      add_count(sizes[route][bits], record.header.sizes[route][bits]);
  }
  for (const auto& [resource, name] : record.resources) {
    (resource.is_file ? file_costs : window_costs)[name].add({.calls = resource.calls,
                                                              .seconds = seconds_of(resource.time),
                                                              .sent = resource.written,
                                                              .received = resource.read});
  }
}

}  // namespace tagline::report

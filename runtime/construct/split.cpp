#include "runtime/construct/split.hpp"

#include "runtime/base/error.hpp"
#include "runtime/comm/hosts.hpp"
#include "runtime/construct/agreement.hpp"

namespace tagline::construct {
namespace {

std::vector<Entry> entries_of(const RankRuns& ranks, std::span<const Entry> all) {
  std::vector<Entry> entries;
  entries.reserve(all.size());
  for (const RankRun& run : ranks.all()) {
    for (int i = 0; i < run.count; ++i) entries.push_back(all[run[i]]);
  }
  return entries;
}

}  // namespace

Split::Split(Comm& comm, Scope scope, int color, int key)
    : comm_(comm), scope_(scope), color_(color), ranges_(comm) {
  coll::Exchange x(comm, coll::Kind::split);
  x.run(exchange(x, key));
}

Task Split::exchange(coll::Exchange& x, int key) {
  RangeAgreement agreement;
  const Entry own = ranges_.entry(color_, key);
  if (!comm_.is_inter() && seeks_agreement(comm_))
    co_await agree_on_ranges(x, own, x.size(), 0, agreement);
  if (!agreement.holds) {
    co_await exchange_entries(x, own, entries_);
    keep_in_step(comm_.services(), entries_.local, ranges_.own);
    co_return;
  }
  if (agreement.replacement) ranges_ = *std::move(agreement.replacement);
  if (color_ != no_color) {
    const int scope = scope_ == Scope::same_host ? Hosts(comm_).host_of(x.rank()) : color_;
    candidates_.push_back({scope, color_, {x.rank(), 1, 1}, key, 0});
  }
  co_await exchange_candidates(x, candidates_);
}

RankRuns Split::choose(bool is_remote, Choice belongs) const {
  std::vector<Candidates> chosen = candidates_;
  std::erase_if(chosen, [&](const Candidates& run) { return !belongs(run.color); });
  const Group& group = is_remote ? comm_.peers() : comm_.group();
  const std::vector<Entry>& entries = is_remote ? entries_.remote : entries_.local;
  chosen.reserve(entries.size());
  for (int rank = 0; rank < std::ssize(entries); ++rank) {
    const Entry& entry = entries[rank];
    if (entry.color == no_color || !belongs(entry.color)) continue;
    if (scope_ == Scope::same_color || comm_.transport().directory().is_local(group.process(rank)))
      chosen.push_back({0, entry.color, {rank, 1, 1}, entry.key, 0});
  }
  return in_order_of_keys(std::move(chosen));
}

int Split::count(Choice belongs) const { return RankList(choose(false, belongs)).size(); }

Ref<Comm> Split::form(Choice belongs) {
  const RankRuns local = choose(false, belongs);
  const RankRuns remote = comm_.is_inter() ? choose(true, belongs) : RankRuns();
  const Ref<const Group> group = comm_.group().select(local);
  if (group->rank() == Group::no_rank || (comm_.is_inter() && remote.all().empty())) return nullptr;
  Ref<Comm> part = draft(comm_.services(), std::move(ranges_), group,
                         comm_.is_inter() ? comm_.peers().select(remote) : nullptr);
  if (entries_.local.empty()) {
    part->learn_bases(PeerBases(part->own_range().base()),
                      {group->process(0), part->own_range().position()});
  } else {
    introduce(*part, entries_of(local, entries_.local), entries_of(remote, entries_.remote));
  }
  return part;
}

Ref<Comm> split(Comm& comm, int color, int key) {
  return Split(comm, Split::Scope::same_color, color, key).form([&](int other) {
    return other == color;
  });
}

Ref<Comm> restrict_to(Comm& comm, const Group& group) {
  require_subgroup(comm, group);
  if (group.rank() == Group::no_rank) return split(comm, no_color, 0);
  // Disjoint groups have different first members.
  return split(comm, comm.is_inter() ? 0 : comm.group().rank_of(group.process(0)), group.rank());
}

void require_subgroup(const Comm& comm, const Group& group) {
  const auto has = [&](ProcessId process) {
    return comm.group().rank_of(process) != Group::no_rank;
  };
  const RankRuns runs = group.processes().runs();
  int first = 0;
  for (const RankRun& run : runs.all()) {
    // Three members show that a run lies within another.
    const bool is_within = comm.group().processes().as_run() && run.count > 2 && has(run[0]) &&
                           has(run[1]) && has(run.last());
    for (int i = 0; i < run.count && !is_within; ++i) {
      if (!has(run[i]))
        fail(ErrorClass::group, "rank ", first + i, " of the group is not in ", comm.label());
    }
    first += run.count;
  }
}

}  // namespace tagline::construct

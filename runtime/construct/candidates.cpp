#include "runtime/construct/candidates.hpp"

#include <algorithm>
#include <utility>

#include "runtime/coll/parcel.hpp"
#include "runtime/coll/tree.hpp"

namespace tagline::construct {
namespace {

std::int64_t key_at(const Candidates& run, int index) {
  return run.first_key + std::int64_t{index} * run.key_stride;
}

// True if `later` continues the run, and is now part of it.
bool absorb(Candidates& run, const Candidates& later) {
  if (run.scope != later.scope || run.color != later.color) return false;
  const int stride = later.ranks.first - run.ranks.last();
  const std::int64_t key_stride = later.first_key - key_at(run, run.ranks.count - 1);
  const auto fits = [&](const Candidates& one) {
    return one.ranks.count == 1 || (one.ranks.stride == stride && one.key_stride == key_stride);
  };
  if (!fits(run) || !fits(later) || !std::in_range<int>(key_stride)) return false;
  run.ranks = {run.ranks.first, stride, run.ranks.count + later.ranks.count};
  run.key_stride = static_cast<int>(key_stride);
  return true;
}

// Both are sorted by scope, color and rank, and the ranks of `later` are all higher.
std::vector<Candidates> merged(std::span<const Candidates> earlier,
                               std::span<const Candidates> later) {
  const auto part_of = [](const Candidates& run) { return std::pair(run.scope, run.color); };
  std::vector<Candidates> all;
  all.reserve(earlier.size() + later.size());
  while (!earlier.empty() || !later.empty()) {
    const bool takes_later =
        earlier.empty() || (!later.empty() && part_of(later[0]) < part_of(earlier[0]));
    std::span<const Candidates>& next = takes_later ? later : earlier;
    if (all.empty() || !absorb(all.back(), next[0])) all.push_back(next[0]);
    next = next.subspan(1);
  }
  return all;
}

RankRuns scopes_of(std::span<const Candidates> runs) {
  RankRuns scopes;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (i == 0 || runs[i].scope != runs[i - 1].scope) scopes.append(runs[i].scope);
  }
  return scopes;
}

std::vector<Candidates> within(std::span<const Candidates> runs, const RankRuns& scopes) {
  std::vector<Candidates> found;
  for (const RankRun& even : scopes.all()) {
    for (int i = 0; i < even.count; ++i) {
      const auto of_scope = std::ranges::equal_range(runs, even[i], {}, &Candidates::scope);
      found.insert(found.end(), of_scope.begin(), of_scope.end());
    }
  }
  return found;
}

Task send_candidates(coll::Exchange& x, std::span<const Candidates> runs, int peer) {
  static_assert(std::has_unique_object_representations_v<Candidates>);
  coll::send_parcel(x, {reinterpret_cast<const char*>(runs.data()), runs.size_bytes()}, peer);
  co_await x.finished();
}

Task receive_candidates(coll::Exchange& x, std::vector<Candidates>& runs, int peer) {
  std::string bytes;
  co_await coll::receive_parcel(x, bytes, peer);
  runs.resize(bytes.size() / sizeof(Candidates));
  bytes.copy(reinterpret_cast<char*>(runs.data()), runs.size() * sizeof(Candidates));
}

}  // namespace

// The runs climb a binomial tree, and grow together on the way. Each subtree then gets back those
// of the scopes that it has a rank in.
Task exchange_candidates(coll::Exchange& x, std::vector<Candidates>& candidates) {
  const coll::Tree tree(x, 0);
  const RankRuns own = scopes_of(candidates);
  std::vector<std::pair<int, RankRuns>> children;
  tree.for_each_child([&](int child, int, int) { children.emplace_back(child, RankRuns()); });
  std::ranges::reverse(children);
  for (auto& child : children) {
    std::vector<Candidates> theirs;
    co_await receive_candidates(x, theirs, child.first);
    child.second = scopes_of(theirs);
    candidates = merged(candidates, theirs);
  }
  if (!tree.is_root()) {
    co_await send_candidates(x, candidates, tree.parent());
    co_await receive_candidates(x, candidates, tree.parent());
  }
  std::ranges::reverse(children);  // The largest subtree has the longest way to go.
  for (const auto& child : children) {
    const std::vector<Candidates> theirs = within(candidates, child.second);
    co_await send_candidates(x, theirs, child.first);
  }
  candidates = within(candidates, own);
}

RankRuns in_order_of_keys(std::vector<Candidates> candidates) {
  using Position = std::pair<std::int64_t, int>;
  const auto position = [](const Candidates& run, int index) {
    return Position(key_at(run, index), run.ranks[index]);
  };
  const auto first_of = [&](const Candidates& run) {
    return position(run, run.key_stride < 0 ? run.ranks.count - 1 : 0);
  };
  const auto overlap = [&](const Candidates& run, const Candidates& next) {
    return position(run, run.key_stride < 0 ? 0 : run.ranks.count - 1) > first_of(next);
  };
  std::ranges::sort(candidates, {}, first_of);
  RankRuns ordered;
  if (std::ranges::adjacent_find(candidates, overlap) == candidates.end()) {
    for (const Candidates& run : candidates) {
      const RankRun& ranks = run.ranks;
      ordered.append(run.key_stride < 0 ? RankRun{ranks.last(), -ranks.stride, ranks.count}
                                        : ranks);
    }
    return ordered;
  }
  std::vector<Position> each;
  for (const Candidates& run : candidates) {
    for (int i = 0; i < run.ranks.count; ++i) each.push_back(position(run, i));
  }
  std::ranges::sort(each);
  for (const Position& one : each) ordered.append(one.second);
  return ordered;
}

}  // namespace tagline::construct

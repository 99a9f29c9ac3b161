// A binomial tree that goes on without the ranks that are gone. Each subtree is a run of ranks, so
// most edges stay within a host, and join ranks that collectives have connected already.
#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <vector>

#include "runtime/base/process_id.hpp"

namespace tagline {

// The ranks from `root` to just before `end`.
struct Subtree {
  ProcessId root;
  ProcessId end;
};

// The same ranks, with the first that is still there as their root. That is `end` if all are gone.
inline Subtree without_gone_root(Subtree tree, const std::set<ProcessId>& gone) {
  while (tree.root < tree.end && gone.contains(tree.root)) ++tree.root;
  return tree;
}

inline std::vector<Subtree> children_of(Subtree tree, const std::set<ProcessId>& gone = {}) {
  std::vector<Subtree> children;
  for (std::int64_t step = 1; tree.root + step < tree.end; step *= 2) {
    const auto end = std::min<std::int64_t>(tree.root + 2 * step, tree.end);
    const Subtree child = without_gone_root(
        {static_cast<ProcessId>(tree.root + step), static_cast<ProcessId>(end)}, gone);
    if (child.root < child.end) children.push_back(child);
  }
  return children;
}

// While no rank is gone.
inline Subtree subtree_of(ProcessId rank, int job_size) {
  return {rank, rank == 0 ? job_size : rank + std::min(rank & -rank, job_size - rank)};
}

}  // namespace tagline

// Gather, and its mirror image, scatter.
#include "runtime/coll/messages.hpp"
#include "runtime/coll/scratch.hpp"
#include "runtime/coll/selection.hpp"
#include "runtime/coll/tree.hpp"

namespace tagline::coll::messages {
namespace {

// Each rank collects the packed blocks of its subtree, and passes them up: log2(size) steps.
Task gather_by_tree(Exchange& x, Buffer mine, Blocks all, int root) {
  const Tree tree(x, root);
  const std::int64_t block = tree.is_root() ? all[0].bytes() : mine.bytes();
  const Scratch run(block * tree.ranks());
  tree.for_each_child([&](int child, int step, int ranks) {
    x.expect(run.slice(step * block, ranks * block), child);
  });
  co_await x.finished();
  if (!tree.is_root()) {
    copy(mine, run.buffer());
    x.relay(run.buffer(), tree.parent());
    co_await x.finished();
    co_return;
  }
  for (int step = 1; step < x.size() && !x.has_failed(); ++step) {
    copy(run.slice(step * block, block), all[x.ahead(step)]);
  }
  x.keep(mine, all[root]);
}

Task scatter_by_tree(Exchange& x, Blocks all, Buffer mine, int root) {
  const Tree tree(x, root);
  const std::int64_t block = tree.is_root() ? all[0].bytes() : mine.bytes();
  const Scratch run(block * tree.ranks());
  for (int step = 1; step < x.size() && tree.is_root(); ++step) {
    copy(all[x.ahead(step)], run.slice(step * block, block));
  }
  if (!tree.is_root()) x.expect(run.buffer(), tree.parent());
  co_await x.finished();
  tree.for_each_child([&](int child, int step, int ranks) {
    x.relay(run.slice(step * block, ranks * block), child);
  });
  if (!x.has_failed()) x.keep(tree.is_root() ? all[root] : run.slice(0, block), mine);
  co_await x.finished();
}

}  // namespace

Task gather_directly(Exchange& x, Buffer mine, Blocks all, int root) {
  if (x.rank() == root) {
    for (int step = 1; step < x.size(); ++step) x.expect(all[x.ahead(step)], x.ahead(step));
    x.keep(mine, all[root]);
  } else {
    x.send(mine, root);
  }
  co_await x.finished();
}

Task scatter_directly(Exchange& x, Blocks all, Buffer mine, int root) {
  if (x.rank() == root) {
    for (int step = 1; step < x.size(); ++step) x.relay(all[x.ahead(step)], x.ahead(step));
    if (!x.has_failed()) x.keep(all[root], mine);
  } else {
    x.expect(mine, root);
  }
  co_await x.finished();
}

Task gather(Exchange& x, Buffer mine, Blocks all, int root) {
  const std::int64_t block = x.rank() == root ? all[0].bytes() : mine.bytes();
  const auto algorithm = is_long(x, Choice::gather, block) ? gather_directly : gather_by_tree;
  return algorithm(x, mine, std::move(all), root);
}

Task scatter(Exchange& x, Blocks all, Buffer mine, int root) {
  const std::int64_t block = x.rank() == root ? all[0].bytes() : mine.bytes();
  const auto algorithm = is_long(x, Choice::gather, block) ? scatter_directly : scatter_by_tree;
  return algorithm(x, std::move(all), mine, root);
}

}  // namespace tagline::coll::messages

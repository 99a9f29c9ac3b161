#include <algorithm>

#include "runtime/coll/collectives.hpp"

namespace tagline::coll {

// Bruck's algorithm, in place: a rank holds a run of blocks that starts with its own, and doubles
// it each round with the run of the rank at its end. A run that wraps goes as two messages.
Task allgather(Exchange& x, Buffer all) {
  const std::int64_t block = all.count / x.size();
  for (int held = 1; held < x.size(); held *= 2) {
    const int blocks = std::min(held, x.size() - held);
    const auto post = [&](void (Exchange::*direction)(const Buffer&, int), int first, int peer) {
      const int before_end = std::min(blocks, x.size() - first);
      (x.*direction)(all.slice(first * block, before_end * block), peer);
      if (before_end < blocks) (x.*direction)(all.slice(0, (blocks - before_end) * block), peer);
    };
    post(&Exchange::send, x.rank(), x.behind(held));
    post(&Exchange::receive, x.ahead(held), x.ahead(held));
    co_await x.finished();
  }
}

}  // namespace tagline::coll

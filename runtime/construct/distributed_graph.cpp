#include "runtime/construct/distributed_graph.hpp"

#include <algorithm>

#include "runtime/base/wire.hpp"
#include "runtime/construct/entry_exchange.hpp"

namespace tagline::construct {
namespace {

// One end of an edge, on its way to the rank at that end.
struct End {
  auto operator<=>(const End&) const = default;

  int rank;
  int is_outgoing;
  int neighbor;
  int weight;
};

// In round k an end moves 2^k ranks ahead if its remaining distance has that bit. So a rank talks
// to a logarithmic number of others, and none needs to know beforehand who has edges for it.
Task route(coll::Exchange& x, std::vector<End>& ends) {
  for (std::int64_t distance = 1; distance < x.size(); distance *= 2) {
    const int step = static_cast<int>(distance);
    std::string leaving;
    std::erase_if(ends, [&](const End& end) {
      const int remaining = end.rank - x.rank() + (end.rank < x.rank() ? x.size() : 0);
      if ((remaining & step) != 0) leaving += bytes_of(end);
      return (remaining & step) != 0;
    });
    std::string arrived;
    co_await trade(x, leaving, x.ahead(step), arrived, x.behind(step));
    for (std::string_view rest = arrived; !rest.empty();) ends.push_back(take<End>(rest));
  }
}

}  // namespace

Ref<DistributedGraph> distribute(Comm& comm, std::span<const Edge> edges, bool is_weighted) {
  std::vector<End> ends;
  for (const Edge& edge : edges) {
    ends.push_back({edge.source, 1, edge.destination, edge.weight});
    ends.push_back({edge.destination, 0, edge.source, edge.weight});
  }
  coll::Exchange x(comm, coll::Kind::topology);
  x.run(route(x, ends));
  // Both ends of parallel edges then list them in the same order.
  std::sort(ends.begin(), ends.end());

  DistributedGraph::Neighbors sources;
  DistributedGraph::Neighbors destinations;
  for (const End& end : ends) {
    DistributedGraph::Neighbors& side = end.is_outgoing != 0 ? destinations : sources;
    side.ranks.push_back(end.neighbor);
    if (is_weighted) side.weights.push_back(end.weight);
  }
  return make<DistributedGraph>(std::move(sources), std::move(destinations), is_weighted);
}

}  // namespace tagline::construct

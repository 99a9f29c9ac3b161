#include "launcher/host/domains.hpp"

#include <algorithm>
#include <map>

#include "launcher/system/failure.hpp"

namespace tagline::launcher {
namespace {

using Order = BindingPolicy::Order;

// Neighbours end up as far apart as they can be: in other packages, else in other NUMA nodes, else
// in other cores.
void scatter(std::vector<CpuList>& places, const Topology& topology) {
  for (const Level level : {Level::core, Level::numa, Level::package}) {
    if (!topology.has(level)) continue;
    // Each place's turn among those that begin in the same object.
    std::multimap<int, CpuList> by_turn;
    for (const CpuList& object : topology.places(level)) {
      int turn = 0;
      for (const CpuList& place : places) {
        if (std::ranges::binary_search(object, place.front())) by_turn.emplace(turn++, place);
      }
    }
    places.clear();
    for (auto& [turn, place] : by_turn) places.push_back(std::move(place));
  }
}

void put_in_order(std::vector<CpuList>& places, Order order, const Topology& topology) {
  if (order == Order::range) std::ranges::sort(places);
  if (order == Order::scatter) scatter(places, topology);
}

// Each part of the host gets an even number of the ranks, on its first domains. Empty unless the
// domains lie within the parts, and are enough.
std::vector<CpuList> bunches(const std::vector<CpuList>& units, std::size_t size, std::size_t ranks,
                             const std::vector<CpuList>& parts) {
  std::vector<CpuList> chosen;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::size_t wanted = ranks / parts.size() + (i < ranks % parts.size() ? 1 : 0);
    const std::vector<CpuList> domains = in_groups(places_in(units, parts[i]), size);
    if (domains.size() < wanted) return {};
    for (std::size_t k = 0; k < wanted; ++k) {
      if (!std::ranges::includes(parts[i], domains[k])) return {};
      chosen.push_back(domains[k]);
    }
  }
  return chosen;
}

}  // namespace

std::vector<CpuList> plan_domains(const BindingPolicy& policy, std::size_t ranks,
                                  const Topology& topology) {
  std::vector<CpuList> units = topology.places(policy.bind.level);
  put_in_order(units, policy.layout, topology);
  const std::size_t size = policy.bind.count == BindingPolicy::even_size
                               ? std::max<std::size_t>(units.size() / ranks, 1)
                               : policy.bind.count;
  if (size > units.size()) {
    throw Failure(status::usage, "cannot bind: a domain is to have ", size,
                  " CPUs, and the job may use ", units.size(), " here");
  }
  if (policy.order == Order::bunch && policy.layout == Order::compact) {
    for (const Level level : {Level::numa, Level::package}) {
      if (!topology.has(level)) continue;
      const std::vector<CpuList> parts = topology.places(level);
      if (level == Level::numa && ranks % parts.size() != 0) continue;
      if (auto chosen = bunches(units, size, ranks, parts); !chosen.empty()) return chosen;
    }
  }
  std::vector<CpuList> domains = in_groups(units, size);
  if (ranks < domains.size() && (policy.order == Order::spread || policy.order == Order::scatter)) {
    std::vector<CpuList> apart(ranks);
    for (std::size_t i = 0; i < ranks; ++i) apart[i] = domains[i * domains.size() / ranks];
    domains = std::move(apart);
  }
  put_in_order(domains, policy.order, topology);
  std::vector<CpuList> chosen(ranks);
  for (std::size_t rank = 0; rank < ranks; ++rank) chosen[rank] = domains[rank % domains.size()];
  return chosen;
}

}  // namespace tagline::launcher

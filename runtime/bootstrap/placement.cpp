#include "runtime/bootstrap/placement.hpp"

#include <algorithm>
#include <cstdio>
#include <map>
#include <utility>

#include "runtime/base/text.hpp"

namespace tagline {
namespace {

std::vector<int> numbered_in_order(int size, FunctionRef<std::string(int)> host_of_rank) {
  std::map<std::string, int> numbers;
  std::vector<int> numbered(size);
  for (int rank = 0; rank < size; ++rank) {
    numbered[rank] =
        numbers.try_emplace(host_of_rank(rank), static_cast<int>(numbers.size())).first->second;
  }
  return numbered;
}

// The length of the shortest beginning that gives the whole when repeated. border[i] is the length
// of the longest beginning that also ends at i, as in the search of Knuth, Morris and Pratt.
std::size_t period_of(const std::vector<int>& hosts) {
  std::vector<std::size_t> border(hosts.size());
  for (std::size_t i = 1, length = 0; i < hosts.size(); ++i) {
    while (length > 0 && hosts[i] != hosts[length]) length = border[length - 1];
    if (hosts[i] == hosts[length]) ++length;
    border[i] = length;
  }
  return hosts.size() - border.back();
}

}  // namespace

Placement::Placement(std::vector<Block> blocks, int size)
    : blocks_(std::move(blocks)), size_(size) {
  int next_host = 0;
  for (Block& block : blocks_) {
    block.first_rank = period_;
    period_ += static_cast<long>(block.hosts) * block.ranks_each;
    fills_hosts_in_turn_ &= block.first_host >= next_host;
    next_host = block.first_host + block.hosts;
  }
  fills_hosts_in_turn_ &= period_ >= size;
}

Placement Placement::on_one_host(int size) { return {{{0, 1, size}}, size}; }

Placement Placement::from_hosts(const Words& host_of_rank) {
  return from_hosts(static_cast<int>(host_of_rank.size()),
                    [&](int rank) { return host_of_rank[rank]; });
}

Placement Placement::from_hosts(int size, FunctionRef<std::string(int)> host_of_rank) {
  std::vector<int> hosts = numbered_in_order(size, host_of_rank);
  const std::size_t period = period_of(hosts);
  if (period == 1) return on_one_host(size);
  hosts.resize(period);
  std::vector<Block> blocks;
  for (auto run = hosts.begin(); run != hosts.end();) {
    const auto end = std::find_if(run, hosts.end(), [&](int host) { return host != *run; });
    const int ranks = static_cast<int>(end - run);
    Block* last = blocks.empty() ? nullptr : &blocks.back();
    if (last && last->ranks_each == ranks && last->first_host + last->hosts == *run) {
      ++last->hosts;
    } else {
      blocks.push_back({*run, 1, ranks});
    }
    run = end;
  }
  return {std::move(blocks), size};
}

std::optional<Placement> Placement::from_mapping(std::string_view mapping, int size) {
  constexpr std::string_view opening = "(vector";
  constexpr std::size_t longest = 64 * 1024;
  if (!mapping.starts_with(opening) || mapping.size() > longest) return std::nullopt;
  const std::string rest(mapping.substr(opening.size()));
  std::vector<Block> blocks;
  for (const char* next = rest.c_str(); std::string_view(next) != ")";) {
    Block block{};
    int used = 0;
    std::sscanf(next, ",(%7d,%7d,%7d)%n", &block.first_host, &block.hosts, &block.ranks_each,
                &used);
    if (used == 0 || block.first_host < 0 || block.hosts < 1 || block.ranks_each < 1) {
      return std::nullopt;
    }
    blocks.push_back(block);
    next += used;
  }
  if (blocks.empty()) return std::nullopt;
  return Placement(std::move(blocks), size);
}

std::string Placement::mapping() const {
  std::string triples;
  for (const Block& block : blocks_) {
    triples += text(",(", block.first_host, ",", block.hosts, ",", block.ranks_each, ")");
  }
  return text("(vector", triples, ")");
}

const Placement::Block& Placement::block_at(long position) const {
  const auto has_begun = [&](const Block& block) { return block.first_rank <= position; };
  return *std::prev(std::partition_point(blocks_.begin(), blocks_.end(), has_begun));
}

std::optional<BlockOfHosts> Placement::block_of(int rank) const {
  if (!fills_hosts_in_turn_) return std::nullopt;
  const Block& block = block_at(rank);
  const long end = block.first_rank + static_cast<long>(block.hosts) * block.ranks_each;
  return BlockOfHosts{block.first_rank, std::min<long>(end, size_), block.ranks_each};
}

int Placement::host_of(int rank) const {
  const long position = rank % period_;
  const Block& block = block_at(position);
  return block.first_host + static_cast<int>((position - block.first_rank) / block.ranks_each);
}

int Placement::ranks_on_host(int host) const {
  long count = 0;
  for (const Block& block : blocks_) {
    const long index = host - block.first_host;
    if (index < 0 || index >= block.hosts) continue;
    const long in_last_round = size_ % period_ - (block.first_rank + index * block.ranks_each);
    count +=
        size_ / period_ * block.ranks_each + std::clamp<long>(in_last_round, 0, block.ranks_each);
  }
  return static_cast<int>(count);
}

}  // namespace tagline

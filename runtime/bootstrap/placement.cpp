#include "runtime/bootstrap/placement.hpp"

#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>

namespace tagline {

Placement::Placement(std::vector<Block> blocks, int size)
    : blocks_(std::move(blocks)), size_(size) {
  for (const Block& block : blocks_) period_ += static_cast<long>(block.hosts) * block.ranks_each;
}

Placement Placement::on_one_host(int size) { return {{{0, 1, size}}, size}; }

Placement Placement::on_separate_hosts(int size) { return {{{0, size, 1}}, size}; }

std::optional<Placement> Placement::from_mapping(std::string_view mapping, int size) {
  constexpr std::string_view opening = "(vector";
  if (!mapping.starts_with(opening)) return std::nullopt;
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

int Placement::host_of(int rank) const {
  long position = rank % period_;
  const Block* block = blocks_.data();
  for (; position / block->ranks_each >= block->hosts; ++block) {
    position -= static_cast<long>(block->hosts) * block->ranks_each;
  }
  return block->first_host + static_cast<int>(position / block->ranks_each);
}

int Placement::ranks_on_host(int host) const {
  long count = 0;
  long block_start = 0;
  for (const Block& block : blocks_) {
    const long index = host - block.first_host;
    if (index >= 0 && index < block.hosts) {
      const long in_last_round = size_ % period_ - (block_start + index * block.ranks_each);
      count +=
          size_ / period_ * block.ranks_each + std::clamp<long>(in_last_round, 0, block.ranks_each);
    }
    block_start += static_cast<long>(block.hosts) * block.ranks_each;
  }
  return static_cast<int>(count);
}

}  // namespace tagline

// An alltoall of short blocks across hosts, in which one message goes from each host to each other.
// A host's ranks share that work: each is the agent for some of the hosts. So it stages about as
// much as its own blocks come to.
#include <algorithm>

#include "runtime/coll/messages.hpp"
#include "runtime/coll/on_host.hpp"
#include "runtime/coll/scratch.hpp"
#include "runtime/coll/selection.hpp"
#include "runtime/coll/two_levels.hpp"

namespace tagline::coll::two_levels {
namespace {

// With few hosts, or uneven ones, some agents would stage far more.
bool is_light_on_agents(const Hosts& hosts, std::int64_t block) {
  constexpr std::int64_t allowance = 1536 << 10;
  if (block == 0) return true;
  const std::int64_t most_blocks = hosts.ranks().size() + allowance / block;
  if (std::int64_t{hosts.count() + hosts.largest()} * hosts.largest() <= most_blocks) return true;
  for (std::int64_t size = hosts.smallest(); size <= hosts.largest(); ++size) {
    if ((hosts.count() + size - 1) / size * size * hosts.largest() > most_blocks) return false;
  }
  return true;
}

class Agents {
 public:
  Agents(Exchange& x, const Levels& levels, std::int64_t block)
      : x_(x),
        levels_(levels),
        hosts_(*levels.hosts),
        block_(block),
        height_(hosts_.size_of(levels.host)),
        starts_(height_ + 1) {
    for (int agent = 0; agent < height_; ++agent) {
      starts_[agent + 1] = starts_[agent];
      for_each_host(agent, [&](int, std::int64_t, int ranks) { starts_[agent + 1] += ranks; });
    }
    width_ = starts_[levels.place + 1] - starts_[levels.place];
  }

  // A rank's row has its blocks in the order of their agents. An agent's table has its part of each
  // row of the host.
  Task run(Blocks out, Blocks in) {
    const Scratch table(height_ * width_ * block_);
    {
      const Scratch row(x_.size() * block_);
      for_each_in_row(row, [&](int rank, const Buffer& block) { x_.keep(out[rank], block); });
      co_await trade_here(row, table, true);
    }
    co_await trade_with_hosts(table);
    const Scratch row(x_.size() * block_);
    co_await trade_here(row, table, false);
    if (x_.has_failed()) co_return;
    for_each_in_row(row, [&](int rank, const Buffer& block) { copy(block, in[rank]); });
  }

 private:
  // Calls visit(host, the ranks on the agent's earlier hosts, those on this one).
  void for_each_host(int agent, auto visit) const {
    std::int64_t earlier = 0;
    for (int host = agent; host < hosts_.count(); host += height_) {
      visit(host, earlier, hosts_.size_of(host));
      earlier += hosts_.size_of(host);
    }
  }
  Buffer blocks_of(const Scratch& room, std::int64_t first, std::int64_t blocks) const {
    return room.slice(first * block_, blocks * block_);
  }
  void for_each_in_row(const Scratch& row, auto visit) const {
    for (int agent = 0; agent < height_; ++agent) {
      for_each_host(agent, [&](int host, std::int64_t earlier, int ranks) {
        for (int place = 0; place < ranks; ++place)
          visit(hosts_.rank_at(host, place), blocks_of(row, starts_[agent] + earlier + place, 1));
      });
    }
  }

  Task trade_here(const Scratch& row, const Scratch& table, bool goes_to_agents) {
    const auto team = levels_.here(x_);
    const Blocks of_row(height_, [&](int agent) {
      return blocks_of(row, starts_[agent], starts_[agent + 1] - starts_[agent]);
    });
    const Blocks of_table(height_,
                          [&](int place) { return blocks_of(table, place * width_, width_); });
    const Blocks& out = goes_to_agents ? of_row : of_table;
    const Blocks& in = goes_to_agents ? of_table : of_row;
    const auto is_agent = [&](int place) { return place < hosts_.count(); };
    const auto is_served = [&](int /*place*/) { return is_agent(levels_.place); };
    const auto partners = goes_to_agents ? messages::Partners{is_agent, is_served}
                                         : messages::Partners{is_served, is_agent};
    Task trade = levels_.segment ? on_host::deliver(x_, levels_.segment, out, in, true, no_root)
                                 : messages::alltoall_pairwise(x_, out, in, &partners);
    co_await trade;
  }

  // Before, the table has a block for each destination. Afterwards it has one from each source.
  Task trade_with_hosts(const Scratch& table) {
    const Scratch spare(table.buffer().count);
    for_each_host(levels_.place, [&](int, std::int64_t earlier, int ranks) {
      for (std::int64_t row = 0; row < height_; ++row) {
        copy(blocks_of(table, row * width_ + earlier, ranks),
             blocks_of(spare, earlier * height_ + row * ranks, ranks));
      }
    });
    // Each agent takes its hosts in rising order, so the lowest pair that is left can always go on.
    int posted = 0;
    std::int64_t earlier = 0;
    for (int host = levels_.place; host < hosts_.count(); host += height_) {
      const std::int64_t ranks = hosts_.size_of(host);
      const Buffer leaving = blocks_of(spare, earlier * height_, ranks * height_);
      const Buffer arriving = blocks_of(table, earlier * height_, ranks * height_);
      earlier += ranks;
      if (host == levels_.host) {
        copy(leaving, arriving);
        continue;
      }
      const int partner = hosts_.rank_at(host, static_cast<int>(levels_.host % ranks));
      x_.expect(arriving, partner);
      x_.relay(leaving, partner);
      if (++posted % messages::most_posted == 0) co_await x_.finished();
    }
    co_await x_.finished();
    copy(table.buffer(), spare.buffer());
    for (std::int64_t source = 0; source < width_; ++source) {
      for (std::int64_t row = 0; row < height_; ++row) {
        copy(blocks_of(spare, source * height_ + row, 1),
             blocks_of(table, row * width_ + source, 1));
      }
    }
  }

  Exchange& x_;
  const Levels& levels_;
  const Hosts& hosts_;
  std::int64_t block_;
  int height_;                        // The ranks of this host.
  std::int64_t width_;                // The ranks of the hosts that this one is the agent for.
  std::vector<std::int64_t> starts_;  // Of each agent's part of a row.
};

Task alltoall_through_agents(Exchange& x, const Levels& levels, Blocks out, Blocks in) {
  Agents agents(x, levels, in[0].bytes());
  co_await agents.run(out, in);
}

}  // namespace

// Long blocks gain nothing from a detour, since each has to cross the network anyway. And among
// many small hosts, Bruck's algorithm takes fewer messages than an agent would send.
Task alltoall(Exchange& x, Levels levels, Blocks out, Blocks in) {
  constexpr int most_hosts_for_agent = 64;
  const Hosts& hosts = *levels.hosts;
  if (hosts.count() / hosts.largest() > most_hosts_for_agent ||
      !is_light_on_agents(hosts, length_check_bytes)) {
    co_return co_await messages::alltoall(x, out, in);
  }
  const Length length = choose(x, Choice::two_level_alltoall, in[0].bytes());
  if (length == Length::short_one && is_light_on_agents(hosts, in[0].bytes())) {
    co_return co_await alltoall_through_agents(x, levels, out, in);
  }
  if (length != Length::long_one) {
    std::vector<std::byte> dummy(length_check_bytes * x.size());
    const Blocks blocks(byte_buffer(dummy.data(), length_check_bytes));
    co_await alltoall_through_agents(x, levels, blocks, blocks);
    if (x.has_failed()) co_return;
  }
  // Short blocks come this far only if they are too heavy for the agents.
  Task rest = is_light_on_agents(hosts, long_alltoall_block)
                  ? messages::alltoall_pairwise(x, out, in)
                  : messages::alltoall(x, out, in);
  co_await rest;
}

}  // namespace tagline::coll::two_levels

// Whether the collectives and new communicators are right, on shapes of cluster that no test host
// has.
#include <climits>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include "runtime/coll/collectives.hpp"
#include "runtime/coll/reduction_tree.hpp"
#include "runtime/coll/tiers.hpp"
#include "runtime/comm/hosts.hpp"
#include "runtime/construct/duplicate.hpp"
#include "runtime/construct/from_group.hpp"
#include "runtime/construct/intercomm.hpp"
#include "runtime/construct/split.hpp"
#include "runtime/construct/split_type.hpp"
#include "tests/simulation/programs.hpp"
#include "tests/support/catch.hpp"

namespace tagline::simulation {
namespace {

std::vector<Blueprint> odd_clusters() {
  return {
      Blueprint::of(37, 1),     Blueprint::of(75, 75),
      Blueprint::of(70, 4),     {81, "(vector,(0,2,24),(2,1,1),(3,2,19))"},
      {66, "(vector,(0,3,1))"}, {50, "(vector,(0,5,3))"},
  };
}

Blueprint warmed_up(Blueprint blueprint) {
  blueprint.settings.set(Setting::coll_warm_up, "0");
  return blueprint;
}

// Messages between all ranks show that the bases are right, too.
void require_members(Comm& comm, const std::vector<ProcessId>& members) {
  require(comm.group().members() == members, "a communicator has the wrong members");
  require(comm.group().process(comm.rank()) == comm.services().self, "a rank is wrong");
  collective("alltoall").call(comm, {});
}

std::vector<ProcessId> part_of(int size, int rank, auto color_of, auto key_of) {
  std::vector<ProcessId> members(size);
  std::iota(members.begin(), members.end(), 0);
  std::erase_if(members, [&](int other) { return color_of(other) != color_of(rank); });
  std::ranges::sort(members, {}, [&](int other) { return std::pair(key_of(other), other); });
  return members;
}

}  // namespace

TEST_CASE("every collective is right on odd clusters, in any form and order of events") {
  unsigned seed = 0;
  for (Blueprint blueprint : odd_clusters()) {
    for (const char* algorithm : {"auto", "long"}) {
      std::mt19937 random(blueprint.seed = ++seed);
      blueprint.settings.set(Setting::coll_algorithm, algorithm);
      // No algorithm may count on a send being buffered.
      blueprint.least_rendezvous = seed % 4 < 2 ? 0 : rendezvous_bytes;
      Cluster cluster(warmed_up(blueprint));
      for (const Collective& one : all_collectives()) {
        for (const int count : {0, 1, 30, one.is_quadratic ? 50 : 2500}) {
          const Arguments arguments{.count = count,
                                    .root = static_cast<int>(random() % cluster.size()),
                                    .form = static_cast<coll::Lifetime>(random() % 3),
                                    .commutes = random() % 2 == 0,
                                    .is_in_place = random() % 2 == 0,
                                    .sparseness = random() % 2 == 0 ? 1 : 5};
          INFO(one.name << " of " << count << " on " << blueprint.mapping << ", seed " << seed);
          REQUIRE_NOTHROW(cluster.run([&](Comm& world) { one.call(world, arguments); }));
        }
      }
    }
  }
}

TEST_CASE("bundles that grow long arrive whole") {
  Cluster cluster(Blueprint::of(300, 6));
  for (const char* name : {"gather", "gatherv", "scatter", "scatterv"}) {
    INFO(name);
    const Cost cost = cluster.run([&](Comm& world) { collective(name).call(world, {2000, 77}); });
    CHECK(cost.peers > 16);
    CHECK(cost.peers < 100);
  }
}

TEST_CASE("no rank leaves a barrier before all have come") {
  for (Blueprint blueprint : odd_clusters()) {
    blueprint.seed = 1;
    Cluster cluster(warmed_up(blueprint));
    int arrivals = 0;
    REQUIRE_NOTHROW(cluster.run([&](Comm& world) {
      for (int call = 1; call <= 300; ++call) {
        ++arrivals;
        collective("barrier").call(world, {});
        require(arrivals >= call * world.size(), "a barrier has ended early");
      }
    }));
  }
}

TEST_CASE("a rank with a wrong length causes an error, and the next call works") {
  for (const Blueprint& blueprint : odd_clusters()) {
    Cluster cluster(warmed_up(blueprint));
    for (const Collective& one : all_collectives().subspan(1)) {
      for (const int odd : {0, 17}) {
        INFO(one.name << " on " << blueprint.mapping << ", rank " << odd);
        int refusals = 0;
        REQUIRE_NOTHROW(cluster.run([&](Comm& world) {
          try {
            one.call(world, {.count = world.rank() == odd ? 3 : 6, .is_checked = false});
          } catch (const Error& error) {
            require(error.error_class() == ErrorClass::truncate, error.what());
            ++refusals;
          }
          one.call(world, {});
        }));
        CHECK(refusals > 0);
      }
    }
  }
}

TEST_CASE("a sum on a large host has the same bits in tiers, in shares and by messages") {
  const int ranks = GENERATE(24, 96, 128);
  const auto operand = [](int rank) { return std::ldexp(1.0 / (3 + rank), rank * 7 % 30); };
  std::vector<double> operands(ranks);
  for (int rank = 0; rank < ranks; ++rank) operands[rank] = operand(rank);
  const Datatype& type = predefined_type(Predefined::c_double);
  const Reducer sum(predefined_op(PredefinedOp::sum), type);
  double expected = 0;
  coll::combine_ranks(
      ranks, [&](int rank) -> const void* { return &operands[rank]; }, {&expected, 1, &type}, sum);
  Cluster cluster(Blueprint::of(ranks, ranks));
  REQUIRE_NOTHROW(cluster.run([&](Comm& world) {
    for (int call = 0; call < 22; ++call) {
      std::vector<double> values(call % 7 == 0 ? 20000 / (1 + call) : 1 + call * 4,
                                 operand(world.rank()));
      const Buffer vector{values.data(), std::ssize(values), &type};
      coll::Exchange x(world, coll::Kind::allreduce);
      x.run(coll::allreduce(x, vector, vector, sum));
      require(std::ranges::count(values, expected) == vector.count, "the bits differ");
    }
  }));
}

TEST_CASE("the ranks of a large host meet by caches, and then by packages") {
  const auto tiers = [](int ranks, int in_package, int in_cache) {
    std::vector<Seat> seats(ranks);
    for (int rank = 0; rank < ranks; ++rank) seats[rank] = {0, rank / in_package, rank / in_cache};
    return coll::tiers_for(seats);
  };
  CHECK(tiers(128, 64, 8) == std::vector{8, 64, 128});
  CHECK(tiers(128, 64, 4) == std::vector{4, 16, 64, 128});
  CHECK(tiers(64, 32, 32) == std::vector{8, 32, 64});
  // Here the first 32 leaves have two ranks each.
  CHECK(tiers(96, 48, 8) == std::vector{4, 16, 64});
  CHECK(coll::tiers_for(std::vector(32, Seat{.is_shared = 0})) == std::vector{8, 32});
  CHECK(coll::tiers_for(std::vector(32, Seat())).empty());
}

TEST_CASE("the hosts of a communicator are those of its ranks") {
  const char* mapping = GENERATE("(vector,(0,40,128))", "(vector,(0,7,128),(7,40,127))",
                                 "(vector,(0,50,1))", "(vector,(0,1,3),(1,1700,3))");
  Cluster cluster({.ranks = 5000, .mapping = mapping, .only_host = 0});
  REQUIRE_NOTHROW(cluster.run([&](Comm& world) {
    if (world.rank() != 0) return;
    const Directory& directory = world.transport().directory();
    for (const int stride : {1, 2, 3, 128, 200}) {
      for (const int row : {5000, 170, 2}) {
        RankRuns ranks;
        for (int rank = 0; rank < 5000; rank += stride) {
          if (rank / row % 3 == 0) ranks.append(rank);
        }
        const Ref<const Group> group = world.group().select(ranks);
        const Comm part(world.services(), group, world.services().reserve_contexts(1),
                        PeerBases(0));
        const Hosts hosts(part);
        std::map<int, std::vector<int>> expected;
        for (int rank = 0; rank < part.size(); ++rank) {
          std::vector<int>& seen = expected[directory.host_of(group->process(rank))];
          seen.push_back(rank);
          const int host = hosts.host_of(rank);
          require(hosts.leaders()[host] == seen[0], "a leader is wrong");
          require(hosts.place_of(rank) == std::ssize(seen) - 1, "a place is wrong");
          require(hosts.rank_at(host, hosts.place_of(rank)) == rank, "a rank is wrong");
          require(group->rank_of(group->process(rank)) == rank, "a member is not found");
        }
        std::multiset<int> sizes;
        for (const auto& host : expected) sizes.insert(static_cast<int>(host.second.size()));
        require(hosts.count() == std::ssize(sizes) && hosts.smallest() == *sizes.begin() &&
                    hosts.largest() == *sizes.rbegin(),
                "the sizes are wrong");
      }
    }
  }));
}

TEST_CASE("a split of many ranks is right for any colors and keys") {
  using Function = int (*)(int);
  const Function colors[] = {
      [](int) { return 5; },
      [](int rank) { return rank / 7; },
      [](int rank) { return rank % 4; },
      [](int rank) { return rank / 3 % 2; },
      [](int rank) { return rank * rank % 7 - 1; },
  };
  const Function keys[] = {
      [](int) { return 0; },
      [](int rank) { return -rank; },
      [](int rank) { return rank % 5; },
      [](int rank) { return rank % 2 == 0 ? INT_MAX - rank : INT_MIN + rank; },
  };
  for (const Blueprint& blueprint : {odd_clusters()[0], odd_clusters()[3], odd_clusters()[4]}) {
    INFO(blueprint.mapping);
    Cluster cluster(blueprint);
    REQUIRE_NOTHROW(cluster.run([&](Comm& world) {
      const int rank = world.rank();
      const auto host_of = [&](int other) { return world.transport().directory().host_of(other); };
      for (const Function key_of : keys) {
        for (const Function color_of : colors) {
          const Ref<Comm> part = construct::split(world, color_of(rank), key_of(rank));
          require(!part == (color_of(rank) == construct::no_color), "the wrong ranks are left out");
          if (part) require_members(*part, part_of(world.size(), rank, color_of, key_of));
        }
        require_members(*construct::split_by_host(world, key_of(rank)),
                        part_of(world.size(), rank, host_of, key_of));
      }
    }));
  }
}

TEST_CASE("ranks that have made different numbers of communicators get one base again") {
  Cluster cluster(Blueprint::of(70, 4));
  REQUIRE_NOTHROW(cluster.run([&](Comm& world) {
    const auto fall_out_of_step = [&] {
      for (int i = 0; i < world.rank() % 3; ++i) world.services().reserve_contexts(world.size());
    };
    const std::vector<ProcessId> all = world.group().members();
    for (const bool splits : {false, true}) {
      fall_out_of_step();
      const Ref<Comm> made =
          splits ? construct::split(world, 0, 0) : construct::private_copy(world);
      require(made->base_of(0) == made->base_of(1), "the bases differ");
      require_members(*made, all);
    }
    fall_out_of_step();
    require_members(*construct::from_group(world.services(), world.group(), "test"), all);

    // These get in each other's way, and fall back on an allgather.
    std::vector<construct::PendingCopy> copies;
    for (int i = 0; i < 4; ++i) {
      fall_out_of_step();
      copies.push_back(construct::start_private_copy(world));
    }
    for (const construct::PendingCopy& copy : copies) {
      world.progress().wait(*copy.request, [&] { return !copy.request->is_pending(); });
      require_members(*copy.comm, all);
    }
  }));
}

TEST_CASE("an intercommunicator of large groups is made and used by way of few peers") {
  const std::int64_t count = GENERATE(1, 2000, 3000);
  Blueprint blueprint = Blueprint::of(300, 1);
  blueprint.least_rendezvous = 0;
  Cluster cluster(blueprint);
  const Cost cost = cluster.run([&](Comm& world) {
    const int side = world.rank() < 200 ? 0 : 1;
    const Ref<Comm> half = construct::split(world, side, 0);
    const Ref<Comm> bridge =
        half->rank() == 0 ? construct::bridge_through(world, side == 0 ? 200 : 0, 0) : nullptr;
    if (world.rank() % 7 == 0) world.services().reserve_contexts(world.size());
    const Ref<Comm> joined = construct::join_groups(*half, 0, [&] { return Ref<Comm>(bridge); });
    if (world.rank() % 5 == 0) world.services().reserve_contexts(world.size());
    const Ref<Comm> inter = construct::private_copy(*joined);

    const int peers = inter->peers().size();
    const auto blocks_in = [](std::vector<std::int64_t>& all, std::int64_t each) {
      return coll::Blocks(byte_buffer(all.data(), 8 * each));
    };
    const auto require_peers = [&](const std::vector<std::int64_t>& all, std::int64_t each) {
      for (std::int64_t i = 0; i < std::ssize(all); ++i)
        require(all[i] == inter->peers().process(static_cast<int>(i / each)), "a block is wrong");
    };
    const int root = side == 0 ? 3 : inter->rank() == 3 ? coll::this_root : null_process;
    std::vector<std::int64_t> own(count, world.rank());
    std::vector<std::int64_t> all(root == coll::this_root ? count * peers : 0);
    coll::Exchange x(*inter, coll::Kind::gather);
    x.run(coll::gather(x, blocks_in(own, count)[0], blocks_in(all, count), root));
    require_peers(all, count);
    if (side == 0) own.assign(count, -1);
    x.run(coll::scatter(x, blocks_in(all, count), blocks_in(own, count)[0], root));
    require(std::ranges::count(own, world.rank()) == count, "a block has gone astray");
    all.assign(peers, -1);
    x.run(coll::allgather(x, blocks_in(own, 1)[0], blocks_in(all, 1)));
    require_peers(all, 1);
  });
  CHECK(cost.peers < (count < 3000 ? 50 : 250));
}

TEST_CASE("the simulator reports ranks that are stuck, and counts what they do") {
  Cluster cluster(Blueprint::of(8, 1));
  const Cost barrier = cluster.run([](Comm& world) { collective("barrier").call(world, {}); });
  CHECK(barrier.rounds == 3);
  CHECK(barrier.messages == 3);
  CHECK(barrier.peers == 5);
  CHECK(barrier.all_messages_to_other_hosts == 24);
  const Cost memory = cluster.run([](Comm&) { ::operator delete(::operator new(1000)); });
  CHECK(memory.staged_bytes == 1000);
  CHECK(memory.kept_bytes == 0);
  CHECK_THROWS_AS(cluster.run([](Comm& world) {
    if (world.rank() != 3) collective("barrier").call(world, {});
  }),
                  std::runtime_error);
}

}  // namespace tagline::simulation

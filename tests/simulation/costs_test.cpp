// What the collectives and new communicators cost as a job grows. The tests tagged [.largest] go on
// from where the others end. With SIMULATION_TABLE set, they all print their figures.
#include <bit>
#include <cstdio>
#include <cstdlib>

#include "runtime/comm/topologies.hpp"
#include "runtime/construct/duplicate.hpp"
#include "runtime/construct/from_group.hpp"
#include "runtime/construct/split.hpp"
#include "runtime/construct/split_type.hpp"
#include "tests/simulation/programs.hpp"
#include "tests/support/catch.hpp"

namespace tagline::simulation {
namespace {

constexpr std::int64_t kib = 1024;
constexpr std::int64_t mib = kib * kib;

Cost measure(Cluster& cluster, const std::string& what, Cluster::Program program) {
  const Cost cost = cluster.run(program);
  if (std::getenv("SIMULATION_TABLE")) {
    std::puts(text(cluster.size(), " ranks, ", what, ": ", cost.rounds, " rounds, ", cost.peers,
                   " peers, ", cost.messages, " messages, ", cost.bytes, " bytes, ",
                   cost.staged_bytes, " staged, ", cost.kept_bytes, " kept, ", cluster.bytes_held(),
                   " held")
                  .c_str());
  }
  return cost;
}

// Each phase of a call takes at most log2(ranks) rounds, and about two peers in each.
void check_logarithmic(Cluster& cluster, const std::string& what, int phases,
                       Cluster::Program program) {
  INFO(what << " among " << cluster.size() << " ranks");
  const int bits = static_cast<int>(std::bit_width<unsigned>(cluster.size() - 1));
  const Cost cost = measure(cluster, what, program);
  CHECK(cost.rounds <= phases * bits);
  CHECK(cost.peers <= 3 * bits);
}

void check_growth(int ranks, int ranks_per_host, bool has_segments) {
  Blueprint blueprint = Blueprint::of(ranks, ranks_per_host);
  blueprint.settings.set(Setting::coll_warm_up, has_segments ? "0" : "1000");
  Cluster cluster(blueprint);
  const std::string where =
      text(" on hosts of ", ranks_per_host, has_segments ? " with segments" : "");
  INFO(where);
  if (has_segments) cluster.run([](Comm& world) { collective("barrier").call(world, {}); });
  for (const char* name : {"barrier", "broadcast", "allreduce", "scan", "gatherv", "scatter"}) {
    check_logarithmic(cluster, name + where, 2,
                      [&](Comm& world) { collective(name).call(world, {.root = ranks / 3}); });
  }
  CHECK(cluster.bytes_held() < 64 * kib);

  std::vector<Ref<Comm>> made(ranks);
  const auto check_making = [&](const char* name, int phases, int size, auto make_one) {
    INFO(name);
    const std::int64_t before = cluster.bytes_held();
    check_logarithmic(cluster, name + where, phases, [&](Comm& world) {
      Comm& comm = *(made[world.rank()] = make_one(world));
      require(size == 0 || comm.size() == size, "a communicator has the wrong size");
    });
    // Its first collective works out its hosts.
    cluster.run([&](Comm& world) {
      Comm& comm = *made[world.rank()];
      collective("allreduce").call(comm, {.form = coll::Lifetime::persistent, .commutes = false});
    });
    CHECK(cluster.bytes_held() - before < 16 * kib);
    CHECK(cluster.bytes_held() < 64 * kib);
    cluster.run([&](Comm& world) { made[world.rank()] = nullptr; });
  };
  check_making("duplicate", 2, ranks, [](Comm& world) { return construct::private_copy(world); });
  check_making("grid", 4, ranks / 4 * 4, [&](Comm& world) {
    // What MPI_Cart_create does.
    Ref<Comm> grid = construct::split(world, 0, 0);
    grid->topology = make<Cartesian>(
        std::vector<Cartesian::Dimension>{{4, true}, {ranks / 4, false}}, grid->rank());
    return grid;
  });
  check_making("columns", 4, ranks / 4,
               [](Comm& world) { return construct::split(world, world.rank() % 4, 0); });
  check_making("planes", 4, 0,
               [](Comm& world) { return construct::split(world, world.rank() / 50 % 20, 0); });
  check_making("split by host", 4, 0,
               [](Comm& world) { return construct::split_by_host(world, 0); });
  check_making("from a group", 4, ranks, [](Comm& world) {
    return construct::from_group(world.services(), world.group(), "test");
  });
}

// Gives the cost, having checked each rank's peak against its own buffers.
Cost check_staging(Cluster& cluster, const Collective& one, const Arguments& arguments) {
  INFO(one.name << " of " << arguments.count << " among " << cluster.size() << " ranks");
  Cost cost;
  REQUIRE_NOTHROW(
      cost = measure(cluster, text(one.name, " of ", 8 * arguments.count), [&](Comm& world) {
        const Account& account = *Charging::current;
        const std::int64_t before = account.bytes;
        const std::int64_t data = one.call(world, arguments);
        if (account.peak - before > 2 * data + 8 * mib)
          fail(ErrorClass::other, account.peak - before, " bytes are staged for ", data);
      }));
  return cost;
}

// Where each rank has a block for every other, only one host runs.
void check_staging_among(int ranks, int ranks_per_host, std::int64_t rooted,
                         std::int64_t quadratic) {
  INFO("on hosts of " << ranks_per_host);
  for (const bool is_quadratic : {false, true}) {
    Blueprint blueprint = Blueprint::of(ranks, ranks_per_host);
    blueprint.settings.set(Setting::coll_warm_up, "1000");
    if (is_quadratic) blueprint.only_host = 0;
    Cluster cluster(blueprint);
    for (const Collective& one : all_collectives()) {
      if (one.is_quadratic != is_quadratic) continue;
      check_staging(cluster, one,
                    {.count = is_quadratic ? quadratic : rooted,
                     .root = ranks / 3,
                     .is_in_place = std::string_view(one.name) != "alltoallv",
                     .is_checked = !is_quadratic,
                     .is_alone = is_quadratic});
    }
  }
}

}  // namespace

TEST_CASE("rounds and peers grow with the logarithm, and communicators stay small") {
  check_growth(1024, 1, false);
  check_growth(1024, 128, false);
  check_growth(1024, 128, true);
  check_growth(5000, 96, true);
}

TEST_CASE("the same up to 131,072 ranks", "[.largest]") {
  check_growth(131072, 128, true);
  check_growth(131072, 1, false);
  check_growth(16384, 128, true);
  check_growth(30000, 96, false);
}

TEST_CASE("long vectors take a logarithmic number of rounds and peers") {
  for (const int ranks : {16, 200}) {
    Cluster cluster(Blueprint::of(ranks, 1));
    for (const char* name : {"broadcast", "reduce", "allreduce", "reduce_scatter_block"}) {
      const Collective& one = collective(name);
      const std::int64_t count = 64 * kib / (one.is_quadratic ? ranks : 1);
      INFO(name << " among " << ranks);
      const Cost cost = check_staging(cluster, one, {count});
      const int bits = static_cast<int>(std::bit_width<unsigned>(ranks - 1));
      CHECK(cost.peers <= 2 * bits);
      CHECK(cost.rounds <= 5 * bits);
      CHECK(cost.bytes <= 3 * 512 * kib + kib);
    }
  }
}

TEST_CASE("short calls cross the network once for each host, in every form") {
  constexpr int hosts = 8;
  Cluster cluster(Blueprint::of(256, 256 / hosts));
  for (const Collective& one : all_collectives()) {
    for (const auto form : {coll::Lifetime::once, coll::Lifetime::persistent}) {
      INFO(one.name);
      const Cost cost = cluster.run(
          [&](Comm& world) { one.call(world, {.count = 3, .root = 77, .form = form}); });
      CHECK(cost.all_messages_to_other_hosts <= hosts * (hosts + 2));
    }
  }
}

TEST_CASE("an alltoallv talks to few beyond those that it has data for") {
  Cluster cluster(Blueprint::of(512, 1));
  const Cost cost =
      check_staging(cluster, collective("alltoallv"), {.count = 300, .sparseness = 128});
  CHECK(cost.peers < 50);
}

TEST_CASE("no collective stages more than twice its data and 8 MiB") {
  check_staging_among(1024, 128, 1000, 31);
  check_staging_among(1024, 1, 2000, 1000);
}

TEST_CASE("nor does one of a vector far longer than that") {
  for (Blueprint blueprint : {Blueprint::of(5, 1), Blueprint::of(7, 2), Blueprint::of(5, 5)}) {
    INFO(blueprint.mapping);
    blueprint.settings.set(Setting::coll_warm_up, "0");
    Cluster cluster(blueprint);
    for (const Collective& one : all_collectives().subspan(1, 5)) {
      check_staging(cluster, one, {.count = 10 * mib / 8, .root = 1, .is_in_place = true});
    }
    check_staging(cluster, collective("reduce_scatter"),
                  {.count = 10 * mib / 8, .root = 1, .is_in_place = true, .sparseness = 0});
  }
}

TEST_CASE("nor does any among 131,072 ranks", "[.largest]") {
  check_staging_among(131072, 128, 100, 1);
  check_staging_among(131072, 1, 100, 31);
  check_staging_among(4096, 128, 2000, 31);
}

}  // namespace tagline::simulation

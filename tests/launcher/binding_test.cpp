#include "launcher/host/binding.hpp"

#include <climits>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "launcher/command/options.hpp"
#include "launcher/host/cpus.hpp"
#include "launcher/system/failure.hpp"
#include "tests/support/catch.hpp"

using namespace tagline;
using namespace tagline::launcher;

namespace {

// Two packages of two cores. As Linux numbers them, core c has the CPUs c and c + 4.
std::string plan(const char* bind_to, int ranks, const CpuList& allowed = {0, 1, 2, 3, 4, 5, 6, 7},
                 int usable = 8) {
  setenv("HWLOC_SYNTHETIC", "package:2 core:2 pu:2(indexes=0,4,1,5,2,6,3,7)", 1);
  const BindingPolicy binding = parse_options({"--bind-to", bind_to, "x"}, {}).binding;
  Words each;
  for (const CpuList& cpus : plan_binding(binding, ranks, allowed, usable)) {
    each.push_back(cpus.empty() ? "any" : describe_numbers(cpus));
  }
  return join(each, ' ');
}

}  // namespace

TEST_CASE("ranks get even shares of whole cores, and then of hardware threads") {
  CHECK(plan("share", 1) == "any");
  CHECK(plan("share", 2) == "0-1,4-5 2-3,6-7");
  CHECK(plan("share", 3) == "0-1,4-5 2,6 3,7");
  CHECK(plan("share", 8) == "0 4 1 5 2 6 3 7");
  CHECK(plan("share", 2, {1, 3, 5}, 3) == "1,5 3");
  CHECK(plan("share", 2, {1, 5}, 2) == "1 5");
}

TEST_CASE("crowded ranks are bound only on request") {
  CHECK(plan("share", 3, {0, 1}, 2) == "any any any");
  CHECK(plan("share", 2, {0, 1, 2, 3}, 1) == "any any");
  CHECK(plan("core", 4, {0, 1}, 2) == "0 0 1 1");
}

TEST_CASE("ranks can be bound to one place each") {
  CHECK(plan("none", 2) == "any any");
  CHECK(plan("hwthread", 2) == "0 4");
  CHECK(plan("core", 2) == "0,4 1,5");
  CHECK(plan("package", 2) == "0-1,4-5 2-3,6-7");
  CHECK(plan("numa", 1) == "0-7");
  CHECK_THROWS_AS(plan("l3cache", 1), Failure);
}

TEST_CASE("NUMA nodes within a package are told apart") {
  for (const char* topology :
       {"package:1 group:2 [numa] core:2 pu:1", "package:1 l3:2 [numa] core:2 pu:1"}) {
    setenv("HWLOC_SYNTHETIC", topology, 1);
    const BindingPolicy numa{.kind = BindingPolicy::Kind::blocks, .bind = {Level::numa}};
    CHECK(plan_binding(numa, 2, {0, 1, 2, 3}, 4) == std::vector<CpuList>{{0, 1}, {2, 3}});
  }
}

TEST_CASE("the tightest CPU quota of a control group and its ancestors counts") {
  std::string mounts = std::filesystem::temp_directory_path() / "cgroups-XXXXXX";
  REQUIRE(mkdtemp(mounts.data()));
  std::filesystem::create_directories(mounts + "/outer/inner");
  std::filesystem::create_directories(mounts + "/cpu");
  std::ofstream(mounts + "/outer/cpu.max") << "250000 100000\n";
  std::ofstream(mounts + "/outer/inner/cpu.max") << "max 100000\n";
  std::ofstream(mounts + "/cpu/cpu.cfs_quota_us") << "50000\n";
  std::ofstream(mounts + "/cpu/cpu.cfs_period_us") << "100000\n";
  CHECK(cpu_quota("0::/outer/inner", mounts) == 3);
  CHECK(cpu_quota("0::/", mounts) == INT_MAX);
  CHECK(cpu_quota("3:cpuset:/\n2:cpu,cpuacct:/docker/1234\n0::/", mounts) == 1);
  std::filesystem::remove_all(mounts);
}

// From a command line to each rank's host and CPUs, on hosts of two packages.
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <numeric>

#include "launcher/command/host_list.hpp"
#include "launcher/host/binding.hpp"
#include "launcher/host/network_interface.hpp"
#include "launcher/job/mapper.hpp"
#include "launcher/system/failure.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/text_file.hpp"
#include "tests/support/catch.hpp"

using namespace tagline;
using namespace tagline::launcher;

namespace {

// A folder that lasts as long as this does.
struct Scratch {
  Scratch() { REQUIRE(mkdtemp(folder.data())); }
  ~Scratch() { std::filesystem::remove_all(folder); }
  std::string file(const std::string& name, const std::string& content) const {
    std::ofstream(text(folder, "/", name)) << content;
    return text(folder, "/", name);
  }

  std::string folder = std::filesystem::temp_directory_path() / "mapping-XXXXXX";
};

// Each host has four NUMA nodes of four cores, and core c has the CPUs 2c and 2c + 1. Gives
// "HOST:CPUS" for each rank, without this host's name, or else the failure.
std::string placed(const std::string& line, const Environment& environment = {}) try {
  setenv("HWLOC_SYNTHETIC", "package:2 l3:2 [numa] core:4 pu:2", 1);
  CpuList allowed(32);
  std::iota(allowed.begin(), allowed.end(), 0);
  const Options options = parse_options(split(line + " x", ' '), environment);
  const CpuList cpus = job_cpus(options.binding, allowed);
  Mapper mapper(options.hosts);
  for (const std::string& host : mapper.hosts_to_survey(options.programs)) {
    mapper.set_room(host, room_for(options.binding, cpus));
  }
  const Words hosts =
      mapper.place(options.fills_room ? programs_for(options, mapper.slots()) : options.programs);
  Words each;
  for (auto host = hosts.begin(); host != hosts.end(); ++host) {
    const auto own = options.hosts.details.find(host_key(*host));
    const BindingPolicy policy = own == options.hosts.details.end()
                                     ? options.binding
                                     : own->second.binding.value_or(options.binding);
    const auto ranks = static_cast<int>(std::ranges::count(hosts, *host));
    const CpuList bound = plan_binding(policy, ranks, cpus, static_cast<int>(cpus.size()))
                              .at(std::count(hosts.begin(), host, *host));
    each.push_back(text(*host == own_host_name() ? "" : *host + ":",
                        bound.empty() ? "any" : describe_numbers(bound)));
  }
  return join(each, ' ');
} catch (const Failure& failure) {
  return failure.what();
}

std::string from_rank_file(const std::string& content, const std::string& options = "") {
  const Scratch scratch;
  const std::string result = placed(text(options, "-rf ", scratch.file("ranks", content)));
  return result.starts_with(scratch.folder) ? result.substr(scratch.folder.size() + 1) : result;
}

bool mentions(const std::string& message, const char* words) {
  UNSCOPED_INFO(message);
  return message.find(words) != std::string::npos;
}

}  // namespace

TEST_CASE("ranks with threads get cores of their own") {
  CHECK(placed("-n 2 --map-by slot:PE=3") == "0-5 6-11");
  CHECK(placed("-n 2 --map-by core:pe=3 --bind-to core") == "0-5 6-11");
  CHECK(placed("-n 3 --map-by socket:PE=2") == "0-3 16-19 4-7");
  CHECK(placed("-n 2 --cpus-per-rank 3 --use-hwthread-cpus") == "0-2 3-5");
  CHECK(placed("-n 2 --map-by slot:PE=3 --bind-to hwthread") == "0-2 3-5");
  CHECK(placed("--map-by numa:PE=4") == "0-7 8-15 16-23 24-31");
  CHECK(placed("-n 3 -bind-to core:6") == "0-11 12-23 0-3,24-31");
  CHECK(placed("-n 3 --map-by :PE=8,oversubscribe") == "0-15 16-31 0-15");
  CHECK(mentions(placed("-n 3 --map-by :PE=8"), "room for 2"));
  CHECK(mentions(placed("-ppn 3 --map-by :PE=8"), "room for 2"));
  CHECK(mentions(placed("--map-by ppr:2:numa:PE=3"), "a numa here has 4"));
}

TEST_CASE("a number of ranks for each object sets the slots") {
  CHECK(placed("--map-by ppr:2:socket") == "0-15 0-15 16-31 16-31");
  CHECK(placed("-npersocket 2 -n 3 --bind-to core") == "0-1 2-3 16-17");
  CHECK(placed("--map-by ppr:1:numa --bind-to none") == "any any any any");
  CHECK(placed("-H a,b:9 --map-by ppr:1:socket") == "a:0-15 a:16-31 b:0-15 b:16-31");
  CHECK(placed("-H a:16,b:16 -n 3 --map-by slot:PE=8") == "a:0-15 a:16-31 b:0-15");
  CHECK(mentions(placed("-n 3 --map-by ppr:1:socket"), "room for 2"));
}

TEST_CASE("ranks can be numbered in another order than they are mapped") {
  const std::string line = "-H a,b --map-by ppr:2:socket --bind-to hwthread --rank-by ";
  CHECK(placed(line + "core") == "a:0 a:1 a:16 a:17 b:0 b:1 b:16 b:17");
  CHECK(placed(line + "socket") == "a:0 a:16 a:1 a:17 b:0 b:16 b:1 b:17");
  CHECK(placed(line + "socket:span") == "a:0 a:16 b:0 b:16 a:1 a:17 b:1 b:17");
  CHECK(placed(line + "span") == placed(line + "socket:span"));
  CHECK(placed(line + "node") == "a:0 b:0 a:1 b:1 a:16 b:16 a:17 b:17");
  CHECK(placed("-H a:9,b:9 -n 4 --map-by socket:span") == "a:0-15 a:16-31 b:0-15 b:16-31");
  CHECK(placed("-H a:2,b:2 --map-by node --rank-by slot --bind-to core") ==
        "a:0-1 a:2-3 b:0-1 b:2-3");
  CHECK(placed("-n 3 --rank-by socket --bind-to core") == "0-1 16-17 2-3");
}

TEST_CASE("a job can be kept to some cores") {
  CHECK(placed("-n 2 --cpu-set 3,9-10 --bind-to core") == "6-7 18-19");
  CHECK(placed("-n 2 --cpu-list 9,2 --bind-to cpu-list:ordered") == "18-19 4-5");
  CHECK(mentions(placed("-n 3 --map-by pe-list=9,2:ordered"), "the list of CPUs has 2"));
  CHECK(mentions(placed("--cpu-set 16"), "cannot bind to core 16"));
}

TEST_CASE("Intel MPI's variables choose domains") {
  const auto domains = [](const char* domain, const char* more = "") {
    return placed(text("-n 2 ", more, "-genv I_MPI_PIN_DOMAIN ", domain),
                  {{"OMP_NUM_THREADS", "6,2"}});
  };
  CHECK(domains("omp") == "0-5 16-21");
  CHECK(domains("auto") == "0-15 16-31");
  CHECK(domains("numa") == "0-7 16-23");
  CHECK(domains("4:scatter") == "0,8,16,24 2,10,18,26");
  CHECK(domains("[0x55,F00]") == "0,2,4,6 8-11");
  CHECK(domains("core", "-genv I_MPI_PIN_ORDER compact ") == "0-1 2-3");
  CHECK(domains("core", "-genv I_MPI_PIN_ORDER spread ") == "0-1 16-17");
  CHECK(domains("core", "-genv I_MPI_PIN off ") == "any any");
  CHECK(domains("core", "--bind-to numa ") == "0-7 8-15");
  CHECK(domains("auto", "-genv I_MPI_PIN_PROCESSOR_EXCLUDE_LIST 0-15 ") == "16-23 24-31");
  CHECK(placed("-n 3 -binding map=7,3") == "7 3 7");
  CHECK(mentions(domains("moon"), "I_MPI_PIN_DOMAIN 'moon' is not valid"));
  CHECK(mentions(domains("33"), "a domain is to have 33"));
  CHECK(mentions(placed("-env I_MPI_PIN_DOMAIN core x :"), "the same for all programs"));
}

TEST_CASE("Open MPI's parameters count unless an option says otherwise") {
  const Environment socket{{"OMPI_MCA_hwloc_base_binding_policy", "socket"}};
  CHECK(placed("-n 2", socket) == "0-15 16-31");
  CHECK(placed("-n 2 --mca hwloc_base_binding_policy numa", socket) == "0-7 8-15");
  CHECK(placed("-n 2 --cpus-per-rank 2", socket) == "0-3 4-7");
  CHECK(placed("-n 2 -mca hwloc_base_binding_policy numa --bind-to core") == "0-1 2-3");
  CHECK(placed("-n 2", {{"PRTE_MCA_rmaps_default_mapping_policy", "numa:pe=2"}}) == "0-3 8-11");
  CHECK(placed("-n 2", {{"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"}}) ==
        "0-15 16-31");
  CHECK(placed("-n 1", {{"HYDRA_BINDING", "core"}, {"TAGLINE_JOB_SOCKET", "1"}}) == "any");
  CHECK(mentions(placed("--mca rmaps_dist_device ib0"), "is not supported"));
}

TEST_CASE("placement that cannot be honoured is refused") {
  for (const char* line :
       {"--map-by dist", "--map-by socket:PE=0", "--map-by ppr:2", "--map-by core:fast",
        "--map-by rankfile", "--rank-by moon", "--bind-to gpu:1", "--bind-to core:0",
        "--bind-to user:", "--bind-to cpu-list", "--cpu-set 3-1", "--cpu-set 0-99999999",
        "-binding speed=1", "-membind interleave:0", "--map-by seq", "-rankmap 1"}) {
    CHECK(mentions(placed(line), "is not valid"));
  }
  for (const char* line :
       {"--cpus-per-rank 2 --bind-to none", "--cpus-per-rank 2 --map-by :PE=3",
        "-ppn 2 --map-by ppr:1:core", "--bind-to core x : --bind-to numa", "-rf f --map-by numa"}) {
    CHECK(mentions(placed(line), "cannot be combined"));
  }
}

TEST_CASE("rank files are read as people write them") {
  for (const char* content :
       {"rank 0=a slot=1:0-1\nrank 1=b slot=0,2\n", "rank 1=b slot=0:0,2\r\nrank 0=a slot=8-9",
        "\xEF\xBB\xBF# two\n\nRank 0 = a\tSlot = 1:0, 1 # one\n rank 1=b slots=0:0;0:2 \n"}) {
    CHECK(from_rank_file(content) == "a:16-19 b:0-1,4-5");
  }
  CHECK(from_rank_file("rank 0=+n1 slot=1:*\nrank 1=+n0", "-H a,b ") == "b:16-31 a:any");
  CHECK(from_rank_file("rank 0=a slot=5\nrank 1=a slot=3", "-n 1 --use-hwthread-cpus ") == "a:5");
  for (const char* line : {"0=a slot=0", "rank -1=a slot=0", "rank 1=a;b slot=0", "rank 1=+n7",
                           "rank 1=a slot=", "rank 1=a slot=0 1", "rank 1=a cpu=0", "rank 0=a"}) {
    CAPTURE(line);
    CHECK(from_rank_file(text("rank 0=a slot=0\r\n", line)).starts_with("ranks:2: "));
  }
  CHECK(mentions(from_rank_file("rank 0=a\nrank 2=a"), "no line for rank 1"));
  CHECK(mentions(from_rank_file("rank 0=a", "-n 2 "), "places only 1"));
  CHECK(mentions(from_rank_file("rank 0=a slot=2:0"), "cannot bind to package 2"));
}

TEST_CASE("a host file can limit, choose and order hosts") {
  const Scratch scratch;
  const std::string limited = scratch.file("limited", "a slots=1 max_slots=1\nb max-slots=2\nc");
  const auto hosts = [](const std::string& line, const Environment& environment = {}) {
    return replaced(placed(line + " --bind-to none", environment), ":any", "");
  };
  CHECK(hosts("-n 6 -f " + limited) == "a b b c c c");
  CHECK(hosts("-H c:2,b -f " + limited) == "c c b b");
  CHECK(mentions(hosts("-H d -f " + limited), "not in the host file"));
  CHECK(mentions(hosts("-n 5 --nooversubscribe -f " + limited), "room for 4"));
  CHECK(hosts("--map-by seq -f " + scratch.file("lines", "a:4\nb\na")) == "a b a");
  CHECK(hosts("-H a,b -rankmap 1,1,0") == "b b a");
  CHECK(hosts("-H localhost,b -n 2 --nolocal") == "b b");
  CHECK(hosts("-hosts-group n[08-10]") == "n08 n09 n10");
  const Environment lsf{{"LSB_MCPU_HOSTS", "a 1 b 2 c 1"}};
  CHECK(hosts("-f " + scratch.file("relative", "+n2 slots=2\n+e:1"), lsf) == "c c a");
  CHECK(hosts("-f " + scratch.file("excluding", "^a"), lsf) == "b b c");
}

TEST_CASE("an interface brings its RDMA adapter along") {
  const Scratch scratch;
  CHECK(devices_of_interface("127.0.0.1", scratch.folder) == "lo");
  std::filesystem::create_directories(scratch.folder + "/lo/device/infiniband/mlx5_0");
  scratch.file("lo/dev_port", "1\n");
  CHECK(devices_of_interface("lo", scratch.folder) == "lo,mlx5_0:2");
}

#include "launcher/command/allocation.hpp"
#include "launcher/command/host_list.hpp"
#include "launcher/job/mapper.hpp"
#include "launcher/remote/message.hpp"
#include "launcher/remote/route.hpp"
#include "launcher/remote/slurm_gpus.hpp"
#include "launcher/system/failure.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/bootstrap/placement.hpp"
#include "tests/support/catch.hpp"

using namespace tagline;
using namespace tagline::launcher;
using namespace std::string_literals;

namespace {

std::string describe(const HostList& hosts) {
  Words entries;
  for (const HostSlots& host : hosts) entries.push_back(text(host.name, "*", host.slots));
  return join(entries, ' ');
}

std::string from_file(const std::string& content) {
  try {
    return describe(merged(parse_host_file(content, "hosts")));
  } catch (const Failure& failure) {
    return failure.what();
  }
}

std::string hosts_of(const std::string& line, const Environment& environment = {}) {
  const Options options = parse_options(split(line, ' '), environment);
  return join(Mapper(options.hosts).place(options.programs), ' ');
}

Environment allocation(const std::string& nodes, const std::string& tasks) {
  return {{"SLURM_JOB_ID", "7"}, {"SLURM_JOB_NODELIST", nodes}, {"SLURM_TASKS_PER_NODE", tasks}};
}

}  // namespace

TEST_CASE("host files are read as people write them") {
  for (const std::string& content :
       {"a:2\nb\n"s, "a\nb\na"s, "a slots=2\nb slots=1\n"s, "a\tSLOTS = 2 # two\n\n  b#one\n#c\n"s,
        "a:2\r\nb\r\n"s, "a:2\rb\r"s,
        "\xEF\xBB\xBF"
        "a\nA\nb"s,
        "a\xC2\xA0slots=2\nb"s}) {
    CAPTURE(content);
    CHECK(from_file(content) == "a*2 b*1");
  }
  CHECK(from_file("me@n-1.x_y:3\n::2\n[::3]:4\n[::4] slots=5") == "me@n-1.x_y*3 ::2*1 ::3*4 ::4*5");
  CHECK(from_file("a slots=2 max_slots=4\nb max-slots = 3\nc cpu=2 username=me port=22\n"
                  "d:2 ifhn=d-ib binding=user:0,2 user=you\ne\n^E") == "a*2 b*3 me@c*2 you@d*2");
  CHECK(from_file("localhost\n127.0.0.1\n" + own_host_name()) == "localhost*3");
}

TEST_CASE("any other line of a host file is an error with its place") {
  for (const char* line : {"a:0",
                           "a:",
                           ":2",
                           "a:-1",
                           "a:2x",
                           "a:2:3",
                           "a 2",
                           "a b",
                           "a,b",
                           "a:2 slots=2",
                           "a slots=",
                           "a slots=4 max_slots=2",
                           "a gpus=2",
                           "a port=65536",
                           "a user=-l",
                           "me@a user=you",
                           "a ifhn=;",
                           "+n0",
                           "^",
                           "a:99999999999",
                           "-oProxyCommand=x",
                           "-l@a",
                           "me@-a",
                           "a;b",
                           "$(a)",
                           "n[1-3]",
                           "[a]",
                           "\"a\"",
                           "\177ELF"}) {
    CAPTURE(line);
    CHECK(from_file(text("good\r\n\r\n", line, "\r\n")).starts_with("hosts:3: "));
  }
  CHECK(from_file("# none\n") == "the host file hosts names no host");
}

TEST_CASE("ranks are mapped in blocks or cycles") {
  CHECK(hosts_of("-H a:2,b:3 x") == "a a b b b");
  CHECK(hosts_of("-H a:2,b:3 -n 3 x") == "a a b");
  CHECK(hosts_of("-H a:4,b:4 -n 10 x") == "a a a a a b b b b b");
  CHECK(hosts_of("-H a,b -H A x") == "a a b");
  CHECK(hosts_of("-H a:1,b:3,c:2 --map-by cyclic x") == "a b c b c b");
  CHECK(hosts_of("-H a,b --map-by node:OVERSUBSCRIBE -n 3 x") == "a b a");
  CHECK(hosts_of("-H a:9,b -ppn 2 -n 6 x") == "a a b b a a");
  CHECK(hosts_of("-H a,b --map-by ppr:2:node x") == "a a b b");
  CHECK(hosts_of("-H a:2,b:2 x : -n 2 y : -H C,B -n 2 z") == "a a b C C");
}

TEST_CASE("a later job takes the free slots") {
  const Options options = parse_options(split("-H a:2,b:2 -n 3 x", ' '), {});
  Mapper mapper(options.hosts);
  CHECK(mapper.place(options.programs) == Words{"a", "a", "b"});
  CHECK(mapper.place({Program{.count = 1}}) == Words{"b"});
}

TEST_CASE("a Slurm allocation is the default list of hosts") {
  CHECK(describe(slurm_allocation(allocation("n[08-10,3],r[1-2]x[5],big", "2(x3),1,4(x3)"))) ==
        "n08*2 n09*2 n10*2 n3*1 r1x5*4 r2x5*4 big*4");
  Environment environment = allocation("n[1-2]", "1");
  CHECK_THROWS_AS(slurm_allocation(environment), Failure);
  environment["SLURM_JOB_CPUS_PER_NODE"] = "2(x2)";
  CHECK(hosts_of("x", environment) == "n1 n1 n2 n2");
  CHECK(hosts_of("-H n2 x", environment) == "n2");
  environment["SLURM_STEP_NUM_TASKS"] = "2";
  CHECK(hosts_of("x", environment) == own_host_name());
  for (const char* nodes : {"n[1-", "n[2-1]", "n[]", "n[0-99999999999]", "-n", "a,,b"}) {
    CAPTURE(nodes);
    CHECK_THROWS_AS(slurm_allocation(allocation(nodes, "1")), Failure);
  }
}

TEST_CASE("each node's GPUs are counted from what scontrol says") {
  CHECK(
      parse_gpu_counts("   NumNodes=4\n"
                       "     Nodes=n[1-2] CPU_IDs=0-1 Mem=0 GRES=gpu:2(IDX:0-1)\n"
                       "     Nodes=n3 Mem=0 GRES=nic:1,gpu:a:2(IDX:0,3),gpu:b:1(IDX:1),mps(IDX:0)\n"
                       "     Nodes=n4 CPU_IDs=0 Mem=0 GRES=\n") ==
      GpuCounts{{"n1", 2}, {"n2", 2}, {"n3", 3}, {"n4", 0}});
}

TEST_CASE("an allocation of LSF is read in any of its forms") {
  CHECK(hosts_of("x", {{"LSB_MCPU_HOSTS", "a 1 b 2 a 1"}}) == "a a b b");
  CHECK(hosts_of("x", {{"LSB_HOSTS", "a b b"}}) == "a b b");
  CHECK(hosts_of("-rmk user x", {{"LSB_HOSTS", "a b b"}}) == own_host_name());
  for (const char* hosts : {"a", "a 0", "a 1 b", "-a 1"}) {
    CHECK_THROWS_AS(hosts_of("x", {{"LSB_MCPU_HOSTS", hosts}}), Failure);
  }
}

TEST_CASE("srun reaches the allocation's hosts, and ssh takes no host for an option") {
  const auto starter = [](const std::string& line, const std::string& host) {
    const Options options = parse_options(split(line, ' '), allocation("n[1-2]", "1(x2)"));
    return join(route_to(host, options.hosts, "/it's/mpiexec").starter.command, ' ');
  };
  CHECK(starter("x", "N2").starts_with("srun "));
  CHECK(starter("x", "N2").ends_with(" --nodelist=n2 /it's/mpiexec --agent 30000"));
  CHECK(starter("--ssh rsh x", "n2").starts_with("rsh n2 exec "));
  CHECK(starter("x", "far").ends_with(" -- far exec '/it'\\''s/mpiexec' --agent 30000"));
  CHECK(starter("-launcher rsh x", "n2").starts_with("rsh n2 exec "));
  CHECK(starter("-bootstrap slurm -bootstrap-exec /s -bootstrap-exec-args -v x", "far")
            .starts_with("/s -v --nodes=1 "));
  const HostOptions with_port{.details = {{"far", {.ssh_port = 2222}}}, .ssh = {"ssh"}};
  CHECK(join(route_to("far", with_port, "/m").starter.command, ' ').starts_with("ssh -p 2222 "));
}

TEST_CASE("a placement keeps who shares a host, in a few words") {
  const auto process_mapping = [](const Words& hosts) {
    return Placement::from_hosts(hosts).mapping();
  };
  CHECK(process_mapping({"a", "a", "a"}) == "(vector,(0,1,3))");
  CHECK(process_mapping({"b", "b", "a", "a", "c"}) == "(vector,(0,2,2),(2,1,1))");
  CHECK(process_mapping({"a", "b", "c", "a", "b", "c", "a"}) == "(vector,(0,3,1))");
  constexpr int size = 7;
  for (int digits = 0; digits < 3 * 3 * 3 * 3 * 3 * 3; ++digits) {
    Words hosts;
    for (int rest = digits; hosts.size() < size; rest /= 3) hosts.push_back(text(rest % 3));
    const auto placement = Placement::from_mapping(process_mapping(hosts), size);
    bool is_right = placement.has_value();
    for (int rank = 0; placement && rank < size; ++rank) {
      const int host = placement->host_of(rank);
      is_right &= placement->ranks_on_host(host) == std::ranges::count(hosts, hosts[rank]);
      for (int other = 0; other < size; ++other) {
        is_right &= (placement->host_of(other) == host) == (hosts[other] == hosts[rank]);
      }
    }
    REQUIRE(is_right);
  }
}

TEST_CASE("a plan crosses a link whole, and a part of one is refused") {
  const Program program{{"a", "", "b\0c"s}, 3, "/d", "/p", {{"X", "1"}}};
  const BindingPolicy binding{.bind = {Level::numa}, .lists = {{{.numbers = {3, 5}}}}};
  const std::string bytes = serialize(
      RemotePlan{{{program}, {{5, 2, 0, true}}, 6, "mpich", binding}, "/w", 027, {{"H"}}});
  const auto read = [](std::string_view fields) { return take_plan(fields); };
  const RemotePlan copy = read(bytes);
  CHECK(copy.plan.programs.at(0).command == program.command);
  CHECK(copy.plan.programs.at(0).environment == program.environment);
  CHECK(copy.plan.processes.at(0).reads_input);
  CHECK(copy.plan.binding.bind.level == Level::numa);
  CHECK(copy.plan.binding.lists.at(0).at(0).numbers == std::vector{3, 5});
  CHECK(copy.host_variables == std::vector<Words>{{"H"}});
  for (std::size_t length = 0; length < bytes.size(); ++length) {
    CHECK_THROWS_AS(read({bytes.data(), length}), MalformedMessage);
  }
}

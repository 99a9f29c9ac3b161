#include "launcher/command/options.hpp"

#include "launcher/system/failure.hpp"
#include "runtime/base/start_keys.hpp"
#include "tests/support/catch.hpp"

using namespace tagline;
using namespace tagline::launcher;

namespace {

Options parse(const char* line, const Environment& inherited = {}) {
  return parse_options(split(line, ' '), inherited);
}

Words environments(const char* line, const Environment& inherited) {
  Words each;
  for (Program& program : parse(line, inherited).programs) {
    program.environment.erase(variable_for("maxprocs"));
    each.push_back(join(assignments_of(program.environment), ' '));
  }
  return each;
}

}  // namespace

TEST_CASE("options take one dash or two, and end at the program") {
  const Options options =
      parse("--np=3 -bind-to core:overload-allowed --timeout 1.5 -H localhost:4 a -n 2 : -- -b");
  REQUIRE(options.programs.size() == 2);
  CHECK(options.programs[0].count == 3);
  CHECK(options.programs[0].command == Words{"a", "-n", "2"});
  CHECK(options.programs[1].command == Words{"-b"});
  CHECK(options.binding.bind.level == Level::core);
  CHECK(options.timeout == Duration(1500));
  CHECK(parse("a", {{"MPIEXEC_TIMEOUT", "4"}}).timeout == Duration(4000));
  CHECK(parse("--mca btl self a").warnings.size() == 1);
}

TEST_CASE("a program's own variables win over those for all") {
  const Environment inherited{{"A", "0"}, {"B", "0"}};
  CHECK(environments("-x A=1 -env B 1 p : -x A=2 -genv C=x=y q : r", inherited) ==
        Words{"A=1 B=1 C=x=y", "A=2 B=0 C=x=y", "A=0 B=0 C=x=y"});
  CHECK(environments("-genvexcl A p : -envexcl B q : -x A r", inherited) ==
        Words{"B=0", "", "A=0 B=0"});
  CHECK(environments("--mca mca_base_env_list A=1;B --prefix /p p", {{"PATH", "/bin"}}) ==
        Words{"A=1 LD_LIBRARY_PATH=/p/lib PATH=/p/bin:/bin"});
  CHECK(environments("-genvnone p : -envlist B q : -envall r : -x A s", inherited) ==
        Words{"", "B=0", "A=0 B=0", "A=0"});
}

TEST_CASE("an outer launcher's variables are not passed on") {
  CHECK(environments("p", {{"PMI_FD", "4"},
                           {"PMIX_RANK", "1"},
                           {"TAGLINE_JOB_CORES", "2"},
                           {"LD_PRELOAD", "user.so:added.so"},
                           {"TAGLINE_JOB_ADDED_LD_PRELOAD", "added.so"}}) ==
        Words{"LD_PRELOAD=user.so"});
}

TEST_CASE("a bad command line is refused") {
  for (const char* line : {"",
                           "-n 2",
                           "-n",
                           "a :",
                           ": a",
                           "-n 0 a",
                           "-n -1 a",
                           "-n two a",
                           "-n 99999999999 a",
                           "-n 4000000 a : -n 4000000 b",
                           "--timeout soon a",
                           "--timeout nan a",
                           "--timeout= a",
                           "--timeout -1 a",
                           "--abi lam a",
                           "--bind-to moon a",
                           "--label=yes a",
                           "-x =1 a",
                           "-env A",
                           "--stdin 1 a",
                           "--stdin 0,1 a",
                           "-outfile-pattern %x a",
                           "--output xml a",
                           "-launcher ll a",
                           "-rmk pbs a",
                           "--host -oProxyCommand=x a",
                           "- a",
                           "-x TAGLINE_SHM=perhaps a"}) {
    CAPTURE(line);
    CHECK_THROWS_AS(parse(line), Failure);
  }
}

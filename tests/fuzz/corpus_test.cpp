// The fuzzers' starting points and findings, and input beyond each parser's limit.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "runtime/config.hpp"
#include "tests/fuzz/parsers.hpp"
#include "tests/support/catch.hpp"

namespace tagline::fuzz {
namespace {

bool accepts(std::string_view parser, const std::string& input) {
  return std::ranges::find(parsers(), parser, &Parser::name)->accepts(input);
}

std::string repeated(const std::string& piece, std::size_t times) {
  std::string whole;
  while (times-- > 0) whole += piece;
  return whole;
}

TEST_CASE("A parser accepts the good files of its corpus and refuses the others") {
  for (const Parser& parser : parsers()) {
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(parser.name)) {
      std::ifstream file(entry.path(), std::ios::binary);
      const std::string input(std::istreambuf_iterator<char>(file), {});
      INFO(entry.path().string());
      CHECK(parser.accepts(input) == entry.path().filename().string().starts_with("good"));
      ++files;
    }
    CHECK(files > 0);
  }
}

TEST_CASE("A Slurm node list stands for at most 131,072 names of 255 bytes") {
  CHECK(accepts("allocation", "n[1-1000]\n2(x1000)"));
  CHECK_FALSE(accepts("allocation", "n[1-131073]\n1(x131073)"));
  CHECK_FALSE(accepts("allocation", repeated("n[1-100000],", 100'000) + "n\n1"));
  CHECK_FALSE(accepts("allocation", "n[" + repeated("0", 100'000) + "1-100000]\n1"));
  CHECK_FALSE(accepts("allocation", "n[1-100000]" + repeated("x", 100'000) + "\n1"));
}

TEST_CASE("A PMI line has at most 64 KiB, and a rank's waiting requests 16 MiB") {
  const auto put = [](std::size_t length) {
    return "cmd=put kvsname=job key=k value=" + repeated("v", length) + "\n";
  };
  CHECK(accepts("pmi_requests", repeated(put(60'000), 10)));
  CHECK_FALSE(accepts("pmi_requests", put(66'000)));
  CHECK_FALSE(accepts("pmi_requests", "cmd=barrier_in optional=1\n" + repeated(put(60'000), 300)));
  CHECK_FALSE(accepts("pmi_requests", "mcmd=spawn\n" + repeated(put(60'000), 300)));
}

TEST_CASE("A host's login output has at most 1 MiB, and its messages 256 MiB") {
  const std::string greeting = "tagline-agent version " TAGLINE_VERSION "\n";
  CHECK(accepts("host_link", repeated("x", 100'000) + greeting));
  CHECK_FALSE(accepts("host_link", repeated("x", 1'100'000) + greeting));
  CHECK_FALSE(accepts("host_link", std::string("!\1\0\0\x10", 5)));
}

TEST_CASE("Short texts have limits too") {
  CHECK(accepts("setting", repeated("0", 4096)));
  CHECK_FALSE(accepts("setting", repeated("0", 4097)));
  CHECK(accepts("host_file", repeated("h", 255)));
  CHECK_FALSE(accepts("host_file", repeated("h", 256)));
  CHECK(accepts("process_mapping", "(vector" + repeated(",(0,9999999,9999999)", 3'000) + ")"));
  CHECK_FALSE(accepts("process_mapping", "(vector" + repeated(",(0,1,1)", 10'000) + ")"));
  const std::string rest = "/" + repeated("0", 16) + "/" + repeated("0", 32);
  CHECK(accepts("port_name", "tagline/" + repeated("h", 197) + rest));
  CHECK_FALSE(accepts("port_name", "tagline/" + repeated("h", 198) + rest));
}

}  // namespace
}  // namespace tagline::fuzz

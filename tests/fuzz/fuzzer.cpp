// libFuzzer's entry point, for the parser that the variable PARSER names. See scripts/fuzz.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "tests/fuzz/parsers.hpp"

namespace {

const tagline::fuzz::Parser& chosen_parser() {
  const char* name = std::getenv("PARSER");
  for (const auto& parser : tagline::fuzz::parsers()) {
    if (name && parser.name == name) return parser;
  }
  std::fputs("fuzzer: set PARSER to the name of a folder in tests/fuzz/corpus\n", stderr);
  std::_Exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto& parser = chosen_parser();
  parser.accepts({reinterpret_cast<const char*>(data), size});
  return 0;
}

// A place in a program, in a form that another process can put into words.
#pragma once

#include <cstdint>
#include <string>

namespace tagline::watch {

struct CodePlace {
  auto operator<=>(const CodePlace&) const = default;

  std::string file;           // Of the program or library. Empty if the place is unknown.
  std::uint64_t address = 0;  // As the file counts, wherever it was loaded.
  std::string symbol;         // The function's, if the dynamic loader knows it.
};

CodePlace place_of(const void* address);

// "step (solver.c:88)", "step (solver)" or "solver+0x12f4", as far as the file and elfutils allow.
std::string describe(const CodePlace& place);

}  // namespace tagline::watch

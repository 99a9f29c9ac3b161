// A place in a program, in a form that another process can put into words.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "runtime/base/wire.hpp"

namespace tagline {

struct CodePlace {
  auto operator<=>(const CodePlace&) const = default;

  std::string file;           // Of the program or library. Empty if the place is unknown.
  std::uint64_t address = 0;  // As the file counts, wherever it was loaded.
  std::string symbol;         // The function's, if the dynamic loader knows it.
};

auto wire_members(MaybeConst<CodePlace> auto& place) {
  return std::tie(place.file, place.address, place.symbol);
}

CodePlace place_of(const void* address);

// As much as the file and elfutils tell of a place.
struct SourcePlace {
  // "step (solver.c:88)", "step (solver)" or "solver+0x12f4". Empty if the place is unknown.
  std::string in_words() const;
  // "solver.c:88", "step" or "solver+0x12f4".
  std::string briefly() const;

  std::string function;
  std::string file;  // Of the source, without its folder.
  int line = 0;
  std::string object;  // The program or library, without its folder.
  std::uint64_t address = 0;
};

// It keeps the files open, for a caller that has many places.
class Symbolizer {
 public:
  SourcePlace look_up(const CodePlace& place);

 private:
  class DebugFile;
  std::map<std::string, std::shared_ptr<DebugFile>> files_;
};

inline std::string describe(const CodePlace& place) {
  return Symbolizer().look_up(place).in_words();
}

}  // namespace tagline

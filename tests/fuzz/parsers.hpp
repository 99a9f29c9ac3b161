// Each parser of outside input, as a function of bytes. It returns whether the input was accepted,
// and throws std::logic_error if what the parser made of it breaks a promise.
#pragma once

#include <span>
#include <string_view>

namespace tagline::fuzz {

struct Parser {
  std::string_view name;  // Also that of its folder in corpus/.
  bool (*accepts)(std::string_view input);
};

std::span<const Parser> parsers();

}  // namespace tagline::fuzz

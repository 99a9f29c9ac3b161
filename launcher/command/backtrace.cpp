#include "launcher/command/backtrace.hpp"

#include <cstdlib>

#include "runtime/base/code_place.hpp"
#include "runtime/base/text.hpp"

namespace tagline::launcher {

std::string backtrace_text(const Words& arguments) {
  constexpr std::size_t longest_name = 80;  // Those of C++ templates have no end.
  std::string lines = arguments.front() + "\n";
  Symbolizer symbolizer;
  for (std::size_t i = 1; i + 1 < arguments.size(); i += 2) {
    const std::string& address = arguments[i + 1];
    SourcePlace place =
        symbolizer.look_up({arguments[i], std::strtoull(address.c_str(), nullptr, 16)});
    if (place.function.size() > longest_name)
      place.function.replace(longest_name, std::string::npos, "...");
    lines += text("  #", i / 2, " ", arguments[i].empty() ? address : place.in_words(), "\n");
    if (place.function == "main") break;
  }
  return lines;
}

}  // namespace tagline::launcher

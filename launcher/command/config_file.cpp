#include "launcher/command/config_file.hpp"

#include <optional>

#include "launcher/system/failure.hpp"
#include "runtime/base/text_file.hpp"

namespace tagline::launcher {
namespace {

constexpr std::string_view blanks = " \t";

// Nothing if a quote is left open.
std::optional<Words> unquote(std::string_view line) {
  Words words;
  for (;;) {
    line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
    if (line.empty() || line.starts_with('#')) return words;
    std::string& word = words.emplace_back();
    while (!line.empty() && blanks.find(line.front()) == std::string_view::npos) {
      const bool is_quote = line.front() == '"' || line.front() == '\'';
      const std::size_t end = is_quote ? line.find(line.front(), 1) : 0;
      if (end == std::string_view::npos) return std::nullopt;
      word += is_quote ? line.substr(1, end - 1) : line.substr(0, 1);
      line.remove_prefix(end + 1);
    }
  }
}

}  // namespace

Words parse_config_file(std::string_view content, const std::string& path) {
  Words arguments;
  bool begins_program = false;
  int number = 0;
  for (std::string& line : lines_of(content)) {
    ++number;
    line = trimmed(line);
    if (line.starts_with("//") && (begins_program || arguments.empty())) continue;
    const bool is_continued = line.ends_with('\\');
    if (is_continued) line.pop_back();
    const auto words = unquote(line);
    if (!words || line.find('\0') != std::string::npos) {
      throw Failure(status::usage, path, ":", number, ": '", excerpt(line), "' ",
                    words ? "is not text" : "leaves a quote open");
    }
    if (words->empty()) continue;
    if (begins_program && arguments.back() != ":" && words->front() != ":") {
      arguments.emplace_back(":");
    }
    append(arguments, *words);
    begins_program = !is_continued;
  }
  if (!arguments.empty() && arguments.back() == ":") arguments.pop_back();
  if (arguments.empty()) throw Failure(status::usage, path, " names no program");
  return arguments;
}

}  // namespace tagline::launcher

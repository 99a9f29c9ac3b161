#include "runtime/base/text_file.hpp"

#include <cerrno>

#include "runtime/base/error.hpp"
#include "runtime/base/machine.hpp"

namespace tagline {
namespace {

constexpr std::size_t longest_file = 64 << 20;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view no_break_space = "\xC2\xA0";

}  // namespace

std::string read_text_file(const std::string& path, const char* kind) {
  auto content = read_file(path, longest_file);
  if (!content)
    fail(ErrorClass::arg, "cannot read the ", kind, " ", path, ": ", system_reason(errno));
  if (content->size() > longest_file) fail(ErrorClass::arg, path, " is too long for a ", kind);
  if (content->find('\0') != std::string::npos) {
    fail(ErrorClass::arg, "the ", kind, " ", path,
         " has NUL bytes, so it is UTF-16 or no text at all; save it as UTF-8");
  }
  return *std::move(content);
}

// Joining files with cat leaves byte-order marks in the middle.
Words lines_of(std::string_view content) {
  const std::string plain = replaced(replaced(content, byte_order_mark, ""), no_break_space, " ");
  return split(replaced(replaced(replaced(plain, "\r\r\n", "\n"), "\r\n", "\n"), "\r", "\n"), '\n');
}

std::string excerpt(const std::string& line) {
  constexpr std::size_t longest = 60;
  std::string shown = replaced(line.substr(0, longest), "\t", " ");
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return line.size() > longest ? shown + "..." : shown;
}

std::string replaced(std::string_view content, std::string_view old, std::string_view fresh) {
  std::string result;
  for (std::size_t at = 0; (at = content.find(old)) != std::string_view::npos;) {
    result.append(content.substr(0, at)).append(fresh);
    content.remove_prefix(at + old.size());
  }
  return result.append(content);
}

}  // namespace tagline

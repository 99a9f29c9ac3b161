#include "runtime/base/text_file.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <memory>

#include "runtime/base/error.hpp"
#include "runtime/base/machine.hpp"

namespace tagline {
namespace {

constexpr std::size_t longest_file = 64 << 20;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view no_break_space = "\xC2\xA0";

// Empty if it is not valid.
std::string from_utf16(std::string& bytes) {
  const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", "UTF-16"),
                                                          iconv_close);
  std::string plain(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = plain.data();
  std::size_t left = bytes.size();
  std::size_t room = plain.size();
  return iconv(converter.get(), &in, &left, &out, &room) == 0 ? plain.erase(plain.size() - room)
                                                              : "";
}

}  // namespace

std::string read_text_file(const std::string& path, const char* kind) {
  auto content = read_file(path, longest_file);
  if (!content)
    fail(ErrorClass::arg, "cannot read the ", kind, " ", path, ": ", system_reason(errno));
  if (content->size() > longest_file) fail(ErrorClass::arg, path, " is too long for a ", kind);
  if (content->find('\0') == std::string::npos) return *std::move(content);
  // Windows PowerShell writes UTF-16. In the wrong byte order, it has no ASCII character.
  std::string plain = from_utf16(*content);
  if (std::ranges::none_of(plain, isascii) || plain.find('\0') != std::string::npos) {
    fail(ErrorClass::arg, "the ", kind, " ", path,
         " has NUL bytes, and is not UTF-16 with a byte-order mark; save it as UTF-8");
  }
  return plain;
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

std::string trimmed(std::string_view word) {
  const std::size_t first = word.find_first_not_of(" \t");
  if (first == std::string_view::npos) return "";
  return std::string(word.substr(first, word.find_last_not_of(" \t") + 1 - first));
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

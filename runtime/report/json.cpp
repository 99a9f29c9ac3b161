#include "runtime/report/json.hpp"

#include <charconv>
#include <cmath>
#include <utility>

#include "runtime/base/text.hpp"

namespace tagline::report {
namespace {

// Of the character at the start, which is not ASCII. Zero if it is malformed (RFC 3629).
std::size_t utf8_length(std::string_view bytes) {
  const auto at = [&](std::size_t i) { return i < bytes.size() ? bytes[i] & 0xff : 0; };
  const int first = at(0);
  if (first < 0xc2 || first > 0xf4) return 0;
  const std::size_t length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
  const int least = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
  const int most = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
  if (at(1) < least || at(1) > most) return 0;
  for (std::size_t i = 2; i < length; ++i) {
    if (at(i) >> 6 != 2) return 0;
  }
  return length;
}

}  // namespace

void Json::literal(std::string_view token) {
  if (std::exchange(needs_comma_, true)) written += ',';
  written += token;
}

Json& Json::key(std::string_view name) {
  value(name);
  written += ':';
  needs_comma_ = false;
  return *this;
}

void Json::value(std::string_view string) {
  literal("\"");
  while (!string.empty()) {
    const int byte = string.front() & 0xff;
    const std::size_t length = byte < 0x80 ? 1 : utf8_length(string);
    if (length == 0) {
      written += "\\ufffd";
    } else if (byte < ' ' || byte == '"' || byte == '\\' || byte == '<') {
      written += "\\u00" + to_hex(string.substr(0, 1));
    } else {
      written += string.substr(0, length);
    }
    string.remove_prefix(length == 0 ? 1 : length);
  }
  written += '"';
}

// Unlike printf, to_chars ignores the program's locale.
void Json::value(double number) {
  char digits[32];
  const auto [end, error] =
      std::to_chars(std::begin(digits), std::end(digits), std::isfinite(number) ? number : 0,
                    std::chars_format::general, 6);
  literal({digits, end});
}

}  // namespace tagline::report

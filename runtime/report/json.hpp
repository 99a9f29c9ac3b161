// Writes JSON that may also stand inside a page's <script> element.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace tagline::report {

class Json {
 public:
  // Each takes a function that writes the members or elements.
  void object(const auto& fill) { enclose('{', fill, '}'); }
  void array(const auto& fill) { enclose('[', fill, ']'); }
  // An array with what `write` makes of each element of a range.
  void each(const auto& range, const auto& write) {
    array([&] {
      for (const auto& element : range) write(element);
    });
  }
  void row(const auto&... values) {
    array([&] { (value(values), ...); });
  }

  Json& key(std::string_view name);
  void member(std::string_view name, const auto& content) { key(name).value(content); }

  // Bytes that are not UTF-8 become U+FFFD.
  void value(std::string_view string);
  void value(const char* string) { value(std::string_view(string)); }
  void value(bool truth) { literal(truth ? "true" : "false"); }
  void value(double number);
  void value(std::integral auto number) { literal(std::to_string(number)); }
  void literal(std::string_view token);

  // What has been written since it was last emptied.
  std::string written;

 private:
  void enclose(char opening, const auto& fill, char closing) {
    literal({&opening, 1});
    needs_comma_ = false;
    fill();
    written += closing;
    needs_comma_ = true;
  }

  bool needs_comma_ = false;
};

}  // namespace tagline::report

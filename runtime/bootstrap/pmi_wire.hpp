// The fields of PMI-1's lines, for both ends of the connection.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/text.hpp"

namespace tagline::pmi {

// What a spawned job finds in its key-value space.
inline constexpr const char* parent_port_key = "tagline-parent-port";
inline constexpr const char* parent_network_key = "tagline-parent-network";

inline std::optional<std::string_view> field(std::string_view line, std::string_view key) {
  while (!line.empty()) {
    const std::string_view pair = line.substr(0, line.find(' '));
    if (pair.starts_with(key) && pair.substr(key.size()).starts_with('=')) {
      return pair.substr(key.size() + 1);
    }
    line.remove_prefix(std::min(line.size(), pair.size() + 1));
  }
  return std::nullopt;
}

// Slurm's name service has a field of its own for this.
inline bool succeeded(std::string_view reply) {
  return field(reply, "rc").value_or("0") == "0" && field(reply, "info") != "fail";
}

// The protocol has no quoting. This writes '%' and the given characters as %XX.
inline std::string escape(std::string_view value, std::string_view special = " =\\\t\r\n") {
  std::string escaped;
  for (const char& letter : value) {
    const bool is_plain = letter != '%' && special.find(letter) == std::string_view::npos;
    escaped += is_plain ? std::string(1, letter) : text("%", to_hex({&letter, 1}));
  }
  return escaped;
}

inline std::string unescape(std::string_view escaped) {
  std::string value;
  for (std::size_t i = 0; i < escaped.size(); ++i) {
    const auto letter = escaped[i] == '%' ? from_hex(escaped.substr(i + 1, 2)) : std::nullopt;
    value += letter ? *letter : std::string(1, escaped[i]);
    if (letter) i += 2;
  }
  return value;
}

}  // namespace tagline::pmi

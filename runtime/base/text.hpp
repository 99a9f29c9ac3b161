// Building and parsing short texts without <sstream> or <format>, which are slow to compile.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tagline {

// One piece of a message: a text or an integer. It refers to its text and does not own it.
class Piece {
 public:
  Piece(const char* text) : text_(text) {}
  Piece(std::string_view text) : text_(text) {}
  Piece(const std::string& text) : text_(text) {}
  template <std::integral T>
  Piece(T number) : number_(static_cast<std::int64_t>(number)), is_number_(true) {}

  void append_to(std::string& out) const;

 private:
  std::string_view text_;
  std::int64_t number_ = 0;
  bool is_number_ = false;
};

std::string join_pieces(std::initializer_list<Piece> pieces);

// text("rank ", 3) is "rank 3".
template <class... Pieces>
std::string text(const Pieces&... pieces) {
  return join_pieces({Piece(pieces)...});
}

// A whole decimal number and nothing else.
std::optional<std::int64_t> parse_integer(std::string_view digits);

std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view digits);

// The system's wording of an errno value.
std::string system_reason(int error_number);

}  // namespace tagline

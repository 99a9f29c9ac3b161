#include "launcher/command/given.hpp"

#include <charconv>
#include <climits>
#include <cmath>

#include "launcher/command/host_list.hpp"
#include "launcher/system/failure.hpp"

namespace tagline::launcher {

void Given::refuse(std::string_view accepted) const {
  throw Failure(status::usage, source, " '", value, "' is not valid: use ", accepted);
}

void Given::conflict_with(const Given& other) const {
  throw Failure(status::usage, source, " '", value, "' cannot be combined with ", other.source,
                " '", other.value, "'");
}

int Given::count_in(std::string_view digits) const {
  const auto number = parse_integer(digits).value_or(0);
  if (number < 1 || number > most_ranks) refuse(text("a whole number from 1 to ", most_ranks));
  return static_cast<int>(number);
}

Duration Given::seconds() const {
  const char* end = value.data() + value.size();
  double number = -1;
  const bool is_whole = std::from_chars(value.data(), end, number).ptr == end;
  if (!is_whole || std::isnan(number) || number < 0 || number > INT_MAX) {
    refuse("a number of seconds");
  }
  return Duration(static_cast<Duration::rep>(std::ceil(number * 1000)));
}

bool Given::is_on() const {
  const std::string word = lower_case(value);
  if (is_among(word, "1 on yes true enable enabled")) return true;
  if (*this && !is_among(word, "0 off no false disable disabled")) refuse("on or off");
  return false;
}

}  // namespace tagline::launcher

#include "launcher/command/node_list.hpp"

#include <utility>

#include "launcher/command/host_list.hpp"
#include "runtime/base/text.hpp"

namespace tagline::launcher {
namespace {

// A short pattern can stand for a great many names, and long ones.
constexpr std::ptrdiff_t most_nodes = 1 << 17;

// Empty for anything but 1 to most_nodes numbers.
Words expand_ranges(std::string_view ranges) {
  Words numbers;
  for (const std::string& range : split(ranges, ',')) {
    const Words ends = split(range, '-');
    if (ends.empty() || ends.size() > 2 || ends.front().size() > longest_host_name) return {};
    const auto first = parse_integer(ends.front()).value_or(-1);
    const auto last = parse_integer(ends.back()).value_or(-1);
    if (first < 0 || last < first || last - first >= most_nodes - std::ssize(numbers)) return {};
    for (std::int64_t offset = 0; offset <= last - first; ++offset) {
      const std::string digits = text(first + offset);
      const std::size_t width = std::max(ends.front().size(), digits.size());
      numbers.push_back(std::string(width - digits.size(), '0') + digits);
    }
  }
  return numbers;
}

void extend(Words& names, const Words& endings) {
  if (endings.size() == 1) {
    for (std::string& name : names) name += endings.front();
    return;
  }
  for (const std::string& beginning : std::exchange(names, {})) {
    for (const std::string& ending : endings) names.push_back(beginning + ending);
  }
}

// Takes one pattern, such as "rack[1-2]n[08-10,12]", from the front. Empty if it is malformed.
Words take_pattern(std::string_view& list) {
  Words names{""};
  while (!list.empty() && list[0] != ',') {
    const bool is_range = list[0] == '[';
    const std::size_t end = is_range ? list.find(']') : list.find_first_of("[,");
    if (is_range && end == std::string_view::npos) return {};
    const Words endings =
        is_range ? expand_ranges(list.substr(1, end - 1)) : Words{std::string(list.substr(0, end))};
    list.remove_prefix(std::min(is_range ? end + 1 : end, list.size()));
    if (endings.empty() || std::ssize(names) * std::ssize(endings) > most_nodes) return {};
    if (names.back().size() + endings.back().size() > longest_host_name) return {};
    extend(names, endings);
  }
  if (!list.empty()) list.remove_prefix(1);
  return names;
}

}  // namespace

Words expand_node_list(std::string_view list) {
  Words names;
  while (!list.empty()) {
    const Words more = take_pattern(list);
    if (more.empty() || !std::ranges::all_of(more, is_host_name)) return {};
    append(names, more);
    if (std::ssize(names) > most_nodes) return {};
  }
  return names;
}

}  // namespace tagline::launcher

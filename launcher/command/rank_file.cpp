#include "launcher/command/rank_file.hpp"

#include <map>

#include "launcher/host/cpus.hpp"
#include "launcher/system/failure.hpp"
#include "runtime/base/text_file.hpp"

namespace tagline::launcher {
namespace {

// "1:0-2,4" is four cores of package 1. A package holds until the next one or the next ';'. Empty
// if it is malformed.
CpuChoices parse_slots(const std::string& slots, CpuChoice::Unit unit) {
  CpuChoices choices;
  for (const std::string& group : split(slots, ';')) {
    std::vector<int> packages{CpuChoice::any_package};
    for (const std::string& item : split(group, ',')) {
      const std::size_t colon = item.find(':');
      if (colon != std::string::npos) {
        constexpr int most_packages = 256;
        packages = parse_numbers(item.substr(0, colon), most_packages).value_or(std::vector<int>{});
        if (packages.empty() || unit == CpuChoice::Unit::kernel_cpu) return {};
      }
      const std::string list = item.substr(colon + 1);
      const bool is_all = list == "*" && unit != CpuChoice::Unit::kernel_cpu;
      const auto numbers = is_all ? std::vector<int>{} : parse_numbers(list);
      if (!numbers) return {};
      for (const int package : packages) choices.push_back({unit, *numbers, package});
    }
  }
  return choices;
}

}  // namespace

std::vector<RankPlace> parse_rank_file(std::string_view content, const std::string& path,
                                       CpuChoice::Unit unit, const HostList& pool) {
  std::map<std::int64_t, RankPlace> places;
  int number = 0;
  for (const std::string& line : lines_of(content)) {
    ++number;
    const auto refuse = [&](const auto&... reason) {
      throw Failure(status::usage, path, ":", number, ": '", excerpt(line), "' ", reason...);
    };
    const Words words = words_of_line(line);
    if (words.empty()) continue;
    const Words head = split(words.size() > 1 ? words[1] : "", '=');
    const auto rank = head.size() == 2 ? parse_integer(head[0]).value_or(-1) : -1;
    if (lower_case(words[0]) != "rank" || rank < 0 || rank >= most_ranks) {
      refuse("is not valid: write rank N=HOST slot=CORES");
    }
    RankPlace place{head[1].starts_with('+') ? relative_host(head[1], pool) : head[1]};
    if (!is_host_name(place.host)) {
      refuse(head[1].starts_with('+') ? "names no host of --host, --hostfile or the allocation"
                                      : "has no valid host name");
    }
    if (words.size() > 2) {
      // People put a space after a comma.
      const std::string slots = replaced(join({words.begin() + 2, words.end()}, ' '), ", ", ",");
      const std::size_t equals = slots.find('=');
      if (equals != std::string::npos &&
          is_among(lower_case(slots.substr(0, equals)), "slot slots")) {
        place.cpus = parse_slots(slots.substr(equals + 1), unit);
      }
      if (place.cpus.empty()) refuse("is not valid: write slot=CORES or slot=PACKAGE:CORES");
    }
    if (!places.emplace(rank, std::move(place)).second) refuse("places rank ", rank, " again");
  }
  std::vector<RankPlace> in_order;
  for (auto& [rank, place] : places) {
    if (rank != std::ssize(in_order)) break;
    in_order.push_back(std::move(place));
  }
  if (in_order.size() < places.size() || places.empty()) {
    throw Failure(status::usage, "the rank file ", path, " has no line for rank ", in_order.size());
  }
  return in_order;
}

}  // namespace tagline::launcher

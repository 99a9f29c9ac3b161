// Lays out a few lines for each rank so that even a large job fits on a screen.
#pragma once

#include <string>
#include <vector>

namespace tagline::watch {

struct ReportLine {
  auto operator<=>(const ReportLine&) const = default;

  std::string words;
  std::string place;  // For the last column.
};

// All that is said of one rank.
using Entry = std::vector<ReportLine>;

// "rank 3" or "ranks 0,2-7". A long list is cut short.
std::string name_ranks(const std::vector<int>& ranks);

// The entries are in the order of the ranks, and an empty one gets no row. Each line of the result
// begins with a line break.
std::string format_rows(const std::vector<Entry>& entries);

}  // namespace tagline::watch

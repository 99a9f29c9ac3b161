// The table of what each rank waits for. Ranks that wait alike share a row. It does no I/O.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/watch/proof.hpp"

namespace tagline::launcher {

// What is known of a rank that gave no snapshot.
enum class Presence : std::uint8_t { unstarted, started, gone };

struct ReportStyle {
  bool shows_doubts = false;
  // It is called once for each place.
  std::function<std::string(const watch::CodePlace&)> describe_place = watch::describe;
};

// Lines that each begin with a line break, to follow a heading.
std::string format_report(const std::vector<Presence>& ranks, const watch::Snapshots& waiting,
                          const ReportStyle& style);

}  // namespace tagline::launcher

// The table of what each rank waits for. Ranks that wait alike share a row.
#pragma once

#include <string>
#include <vector>

#include "runtime/watch/description.hpp"

namespace tagline::watch {

// What is known of a rank that has not described itself. One that is `unasked` gets no row.
enum class Presence : std::uint8_t { unstarted, started, gone, unasked };

// Lines that each begin with a line break, to follow a heading.
std::string format_report(const std::vector<Presence>& ranks, const Survey& survey,
                          bool shows_doubts);

}  // namespace tagline::watch

// The categories of variables and events (MPI 5.0, 15.3.9).
#pragma once

#include <cstdint>
#include <vector>

namespace tagline::tools {

// The first holds the others.
enum class Category : std::uint8_t { tagline, messages, waiting, collectives };

// The category of each variable or event, by index.
std::vector<Category> control_categories();
std::vector<Category> performance_categories();
std::vector<Category> event_categories();

}  // namespace tagline::tools

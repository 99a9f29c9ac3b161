// Memory allocation kinds (MPI 5.0, 11.4.3), in lists with commas between them. Tagline takes any
// memory that the processor can address, and a GPU's where there is a driver.
#pragma once

#include <string>
#include <string_view>

namespace tagline {

// The value of mpi_memory_alloc_kinds. It repeats those that were asked for and are supported.
std::string memory_kinds_for(std::string_view requested);
// An assertion that names any other kind is ignored.
bool are_supported_memory_kinds(std::string_view kinds);

}  // namespace tagline

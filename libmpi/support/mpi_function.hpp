// The functions of libmpi/functions.def, as the entry points name them.
#pragma once

#include <cstdint>

namespace tagline {

// `fn::Send` is that of MPI_Send, and so on.
struct MpiFunction {
  char name[38];         // Not a pointer, which every call would have to load.
  std::uint16_t id = 0;  // Zero for the hooks and stubs of an ABI, which have no row.
};

}  // namespace tagline

// A profiling library can replace the weak MPI_Name, and reach the definition as PMPI_Name.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares a function.
#define PROFILING_ALIAS(name) \
  extern "C" decltype(P##name) name __attribute__((weak, alias("P" #name)))
// NOLINTEND(bugprone-macro-parentheses)

// An alias must be in the file of its definition. So p2p/send.cpp ends with
// PROFILING_ALIASES(p2p_send), which makes one for each row of that file's section.
#define PROFILING_ALIASES(section) PROFILING_ALIASES_##section static_assert(true)

#include "libmpi/generate/function_constants.hpp"

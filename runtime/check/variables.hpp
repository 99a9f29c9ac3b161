// The program's variables: static ones from its symbols, and those on the calling thread's stack
// from its debug information.
#pragma once

#include <optional>
#include <string>

#include "runtime/check/footprint.hpp"

namespace tagline::check {

struct Variable {
  std::string name;
  Span span;
};

std::optional<Variable> variable_at(std::uintptr_t address);

// Whether it lies in the calling thread's stack, where a function that has returned had its frame.
bool is_in_dead_frame(std::uintptr_t address);

}  // namespace tagline::check

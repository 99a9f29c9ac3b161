// Invariants of Tagline's own code, never checks of a user's input. Only debug and sanitizer builds
// evaluate them (the option `assertions`); the others still compile the condition.
#pragma once

#include "runtime/base/log.hpp"
#include "runtime/config.hpp"

#define TAGLINE_ASSERT(...)             \
  (!TAGLINE_ASSERTIONS || (__VA_ARGS__) \
       ? void()                         \
       : ::tagline::die_of_broken(#__VA_ARGS__, __FILE__, __LINE__))

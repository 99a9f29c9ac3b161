// The compiler wrappers: they add Tagline's flags to a compiler's command line, or print them.
#pragma once

#include "runtime/base/settings.hpp"

namespace tagline::launcher {

struct Language {
  const char* wrapper;
  const char* name;
  Setting compiler;
  const char* compiler_option;     // As in -cc=clang.
  const char* compiler_variables;  // Those of other libraries' wrappers, which build scripts set.
};

// The whole of main.
int wrap_compiler(const Language& language, int count, char** arguments);

}  // namespace tagline::launcher

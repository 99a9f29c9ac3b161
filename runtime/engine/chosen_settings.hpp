// The settings of this process: those of the environment, overridden by what the program has chosen
// through MPI_T. The engine reads them once, as it starts.
#pragma once

#include "runtime/base/settings.hpp"

namespace tagline {

// What the engine runs with, or would if it started now.
Settings chosen_settings();
// Throws if the value is not valid.
void choose_setting(Setting setting, std::string_view value);

// For the engine's start. From then on no choice has any effect.
Settings fix_settings();
bool settings_are_fixed();

}  // namespace tagline

// The TAGLINE_* environment variables. settings.def is their one table.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/base/environment.hpp"

namespace tagline {

enum class Setting : std::uint8_t {
#define SETTING(name, variable, kind, fallback, choices, meaning) name,
#include "runtime/base/settings.def"
#undef SETTING
};

enum class SettingKind : std::uint8_t { flag, number, choice, text };

struct SettingDefinition {
  const char* variable;
  SettingKind kind;
  const char* fallback;
  const char* choices;  // Separated by spaces.
  const char* meaning;
};

// In the order of Setting.
std::span<const SettingDefinition> setting_definitions();

class Settings {
 public:
  // The defaults.
  Settings();
  // Throws an Error that names the variable, its value and what it accepts.
  static Settings from_environment(const Environment& environment = current_environment());

  void set(Setting setting, std::string_view value);

  bool flag(Setting setting) const { return number(setting) != 0; }
  std::int64_t number(Setting setting) const { return values_[static_cast<int>(setting)].number; }
  const std::string& text(Setting setting) const { return values_[static_cast<int>(setting)].text; }

 private:
  struct Value {
    std::string text;
    std::int64_t number = 0;
  };
  std::vector<Value> values_;
};

// The TAGLINE_* variables in the environment that name no setting: probably typing mistakes.
// TAGLINE_JOB_* are not settings; they are how mpiexec speaks to its ranks.
Words unknown_settings(const Environment& environment = current_environment());

}  // namespace tagline

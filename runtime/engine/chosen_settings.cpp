#include "runtime/engine/chosen_settings.hpp"

#include <map>
#include <optional>

namespace tagline {
namespace {

struct Choices {
  std::map<Setting, std::string> overrides;
  std::optional<Settings> fixed;
};

// Never destroyed, since exit handlers may still call MPI.
Choices& choices() {
  static Choices& all = *new Choices;
  return all;
}

Settings combine() {
  Settings settings = Settings::from_environment();
  for (const auto& [setting, value] : choices().overrides) settings.set(setting, value);
  return settings;
}

}  // namespace

Settings chosen_settings() {
  const std::optional<Settings>& fixed = choices().fixed;
  return fixed ? *fixed : combine();
}

void choose_setting(Setting setting, std::string_view value) {
  Settings().set(setting, value);
  choices().overrides[setting] = value;
}

Settings fix_settings() { return choices().fixed.emplace(combine()); }

bool settings_are_fixed() { return choices().fixed.has_value(); }

}  // namespace tagline

#include "runtime/engine/chosen_settings.hpp"

#include <map>
#include <optional>

#include "runtime/base/lasting.hpp"

namespace tagline {
namespace {

struct Choices {
  std::map<Setting, std::string> overrides;
  std::optional<Settings> fixed;
};

Choices& choices() { return lasting<Choices>(); }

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

#include "runtime/base/settings.hpp"

#include <algorithm>

#include "runtime/base/error.hpp"

namespace tagline {
namespace {

constexpr SettingDefinition definitions[] = {
#define SETTING(name, variable, kind, fallback, choices, meaning) \
  {variable, SettingKind::kind, fallback, choices, meaning},
#include "runtime/base/settings.def"
#undef SETTING
};

constexpr std::size_t longest_value = 4096;

std::optional<std::int64_t> parse_quantity(std::string_view value) {
  const auto unit =
      value.empty() ? std::string_view::npos : std::string_view("kmg").find(value.back());
  std::int64_t scale = 1;
  if (unit != std::string_view::npos) {
    scale <<= 10 * (static_cast<int>(unit) + 1);
    value.remove_suffix(1);
  }
  const auto number = parse_integer(value);
  std::int64_t scaled = 0;
  if (!number || *number < 0 || __builtin_mul_overflow(*number, scale, &scaled))
    return std::nullopt;
  return scaled;
}

}  // namespace

std::span<const SettingDefinition> setting_definitions() { return definitions; }

Settings::Settings() : values_(std::size(definitions)) {
  for (std::size_t i = 0; i < values_.size(); ++i) {
    set(static_cast<Setting>(i), definitions[i].fallback);
  }
}

Settings Settings::from_environment(const Environment& environment) {
  Settings settings;
  for (std::size_t i = 0; i < std::size(definitions); ++i) {
    const std::string value = value_of(environment, definitions[i].variable);
    if (!value.empty()) settings.set(static_cast<Setting>(i), value);
  }
  return settings;
}

void Settings::set(Setting setting, std::string_view value) {
  const SettingDefinition& definition = definitions[static_cast<int>(setting)];
  if (value.size() > longest_value) {
    fail(ErrorClass::arg, definition.variable, " is longer than ", longest_value, " bytes");
  }
  const auto refuse = [&](const std::string& accepted) {
    fail(ErrorClass::arg, definition.variable, "=", value, " is not valid: use ", accepted);
  };
  Value parsed{definition.kind == SettingKind::text ? std::string(value) : lower_case(value)};
  switch (definition.kind) {
    case SettingKind::flag:
      parsed.number = is_among(parsed.text, "on yes y true 1") ? 1 : 0;
      if (!parsed.number && !is_among(parsed.text, "off no n false 0")) refuse("on or off");
      break;
    case SettingKind::number:
      parsed.number = parse_quantity(parsed.text).value_or(-1);
      if (parsed.number < 0) refuse("a whole number, which may end in k, m or g");
      break;
    case SettingKind::choice:
      if (!is_among(parsed.text, definition.choices)) {
        refuse(tagline::text("one of: ", definition.choices));
      }
      break;
    case SettingKind::text: break;
  }
  values_[static_cast<int>(setting)] = std::move(parsed);
}

Words unknown_settings(const Environment& environment) {
  Words unknown;
  for (const auto& [name, value] : environment) {
    if (!name.starts_with("TAGLINE_") || name.starts_with("TAGLINE_JOB_")) continue;
    if (std::ranges::count(definitions, name, &SettingDefinition::variable) == 0)
      unknown.push_back(name);
  }
  return unknown;
}

}  // namespace tagline

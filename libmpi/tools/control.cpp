// Control variables (MPI 5.0, 15.3.6): one for each setting, under the name of its variable.
#include <algorithm>

#include "libmpi/tools/state.hpp"
#include "runtime/engine/chosen_settings.hpp"

using namespace tagline;
using namespace tagline::tools;

namespace {

const SettingDefinition& definition_of(Setting setting) {
  return setting_definitions()[static_cast<int>(setting)];
}

Setting setting_at(int index) {
  const auto definitions = setting_definitions();
  entry_at(definitions, index);
  return static_cast<Setting>(index);
}

// The values of a flag or a choice. Other kinds have none.
std::vector<std::string> items_of(const SettingDefinition& definition) {
  std::string_view rest = definition.kind == SettingKind::flag ? "off on" : definition.choices;
  std::vector<std::string> items;
  while (!rest.empty()) {
    items.emplace_back(rest.substr(0, rest.find(' ')));
    rest.remove_prefix(std::min(rest.size(), items.back().size() + 1));
  }
  return items;
}

MPI_Datatype datatype_of(SettingKind kind) {
  if (kind == SettingKind::text) return MPI_CHAR;
  return kind == SettingKind::number ? MPI_COUNT : MPI_INT;
}

int scope_of(Setting setting) {
  // The texts name programs that mpiexec and mpicc run, so it is too late to change them.
  if (definition_of(setting).kind == SettingKind::text) return MPI_T_SCOPE_READONLY;
  const bool is_local = setting == Setting::spin_microseconds || setting == Setting::crowded ||
                        setting == Setting::backlog || setting == Setting::verbose;
  return is_local ? MPI_T_SCOPE_LOCAL : MPI_T_SCOPE_ALL_EQ;
}

Category category_of(std::string_view variable) {
  const auto has = [&](const char* word) { return variable.find(word) != std::string_view::npos; };
  if (has("_COLL_")) return Category::collectives;
  if (has("_SHM") || has("_BACKLOG") || has("_PIPES") || has("_STREAMING"))
    return Category::messages;
  if (has("_SPIN") || has("_CROWDED") || has("_DEADLOCK")) return Category::waiting;
  return Category::tagline;
}

// A handle to a text promises this much room, whatever the environment holds by the time of a read.
constexpr int text_capacity = 4096;

void read_setting(Setting setting, void* buffer) {
  const Settings settings = chosen_settings();
  const std::string& value = settings.text(setting);
  const std::vector<std::string> items = items_of(definition_of(setting));
  switch (definition_of(setting).kind) {
    case SettingKind::flag: return give(static_cast<int*>(buffer), settings.flag(setting));
    case SettingKind::number:
      return give(static_cast<MPI_Count*>(buffer), settings.number(setting));
    case SettingKind::choice:
      return give(static_cast<int*>(buffer), std::ranges::find(items, value) - items.begin());
    case SettingKind::text: write_string(value, static_cast<char*>(buffer), text_capacity);
  }
}

void write_setting(Setting setting, const void* buffer) {
  require(scope_of(setting) != MPI_T_SCOPE_READONLY && !settings_are_fixed(),
          MPI_T_ERR_CVAR_SET_NEVER);
  if (definition_of(setting).kind == SettingKind::number) {
    return choose_setting(setting, text(*static_cast<const MPI_Count*>(buffer)));
  }
  const std::vector<std::string> items = items_of(definition_of(setting));
  const int item = *static_cast<const int*>(buffer);
  require(item >= 0 && item < std::ssize(items), MPI_T_ERR_INVALID);
  choose_setting(setting, items[item]);
}

}  // namespace

std::vector<Category> tools::control_categories() {
  std::vector<Category> placement;
  for (const SettingDefinition& definition : setting_definitions()) {
    placement.push_back(category_of(definition.variable));
  }
  return placement;
}

int PMPI_T_cvar_get_num(int* num_cvar) {
  return tools::guarded(fn::T_cvar_get_num, [&] {
    give(arg::not_null(num_cvar, "num_cvar"), setting_definitions().size());
  });
}

int PMPI_T_cvar_get_info(int cvar_index, char* name, int* name_len, int* verbosity,
                         MPI_Datatype* datatype, MPI_T_enum* enumtype, char* desc, int* desc_len,
                         int* bind, int* scope) {
  return tools::guarded(fn::T_cvar_get_info, [&] {
    const Setting setting = setting_at(cvar_index);
    const SettingDefinition& definition = definition_of(setting);
    const Enumeration values{definition.variable, items_of(definition)};
    give_string(definition.variable, name, name_len);
    give_string(definition.meaning, desc, desc_len);
    give(verbosity, MPI_T_VERBOSITY_USER_BASIC);
    give(datatype, datatype_of(definition.kind));
    give(enumtype, values.items.empty() ? MPI_T_ENUM_NULL : state().handle_of(values));
    give(bind, MPI_T_BIND_NO_OBJECT);
    give(scope, scope_of(setting));
  });
}

int PMPI_T_cvar_get_index(const char* name, int* cvar_index) {
  return tools::guarded(fn::T_cvar_get_index, [&] {
    const std::string_view wanted = arg::string(name, "name");
    arg::out(cvar_index, "cvar_index") = index_where(
        setting_definitions(), [&](const SettingDefinition& d) { return d.variable == wanted; });
  });
}

int PMPI_T_cvar_handle_alloc(int cvar_index, void* /*obj_handle*/, MPI_T_cvar_handle* handle,
                             int* count) {
  return tools::guarded(fn::T_cvar_handle_alloc, [&] {
    const Setting setting = setting_at(cvar_index);
    MPI_T_cvar_handle& result = arg::out(handle, "handle");
    arg::out(count, "count") = definition_of(setting).kind == SettingKind::text ? text_capacity : 1;
    result = state().control_handles.add(setting);
  });
}

int PMPI_T_cvar_handle_free(MPI_T_cvar_handle* handle) {
  return tools::guarded(fn::T_cvar_handle_free, [&] {
    state().control_handles.remove(arg::out(handle, "handle"));
    *handle = MPI_T_CVAR_HANDLE_NULL;
  });
}

int PMPI_T_cvar_read(MPI_T_cvar_handle handle, void* buf) {
  return tools::guarded(fn::T_cvar_read, [&] {
    const Setting setting = state().control_handles.at(handle);
    read_setting(setting, arg::not_null(buf, "buf"));
  });
}

int PMPI_T_cvar_write(MPI_T_cvar_handle handle, const void* buf) {
  return tools::guarded(fn::T_cvar_write, [&] {
    const Setting setting = state().control_handles.at(handle);
    write_setting(setting, arg::not_null(buf, "buf"));
  });
}

PROFILING_ALIASES(tools_control);

// The tool information interface: its lifetime, return codes, enumerations and categories.
#include "libmpi/support/tools.hpp"

#include <algorithm>

#include "libmpi/support/tool_events.hpp"

namespace tagline::tools {
namespace {

struct CategoryEntry {
  const char* name;
  const char* description;
};

// In the order of Category.
constexpr CategoryEntry categories[] = {
    {"tagline", "All of Tagline's variables and events"},
    {"messages", "Sending and receiving messages, for the program and for collectives"},
    {"waiting", "What a rank does while it waits, and the search for deadlocks"},
    {"collectives", "The algorithms of collective calls"},
};

using Enumerations = Registry<MPI_T_enum, Enumeration>;

// The level that the first MPI_T_init_thread granted.
constinit int provided_level = 0;

std::vector<int> members_of(int category, const std::vector<Category>& placement) {
  entry_at(categories, category);
  std::vector<int> members;
  for (int index = 0; index < std::ssize(placement); ++index) {
    if (static_cast<int>(placement[index]) == category) members.push_back(index);
  }
  return members;
}

std::vector<int> subcategories_of(int category) {
  entry_at(categories, category);
  std::vector<int> members;
  for (int index = 1; category == 0 && index < std::ssize(categories); ++index) {
    members.push_back(index);
  }
  return members;
}

void give_indices(const std::vector<int>& members, int length, int* indices) {
  const auto room = arg::array(indices, length, "indices");
  std::copy_n(members.begin(), std::min(members.size(), room.size()), room.begin());
}

bool is_thread_level(int level) {
  return level == MPI_THREAD_SINGLE || level == MPI_THREAD_FUNNELED ||
         level == MPI_THREAD_SERIALIZED || level == MPI_THREAD_MULTIPLE;
}

}  // namespace

int current_code() {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return refusal.code;
  } catch (const std::bad_alloc&) {
    return MPI_T_ERR_MEMORY;
  } catch (...) {
    return MPI_T_ERR_INVALID;
  }
}

void give_string(std::string_view value, char* buffer, int* length) {
  if (!length) return;
  if (buffer && *length > 0) write_string(value, buffer, *length);
  *length = static_cast<int>(value.size()) + 1;
}

MPI_T_enum publish(const Enumeration& enumeration) {
  for (const auto& [handle, known] : lasting<Enumerations>().objects) {
    if (known.name == enumeration.name) return handle;
  }
  return lasting<Enumerations>().add(enumeration);
}

const char* describe_code(int code) {
  switch (code) {
#define CODE(constant, meaning) \
  case constant: return #constant ": " meaning;
    CODE(MPI_T_ERR_CANNOT_INIT, "the tool interface cannot be initialized")
    CODE(MPI_T_ERR_NOT_ACCESSIBLE, "the requested function is not accessible now")
    CODE(MPI_T_ERR_NOT_INITIALIZED, "the tool interface is not initialized")
    CODE(MPI_T_ERR_NOT_SUPPORTED, "the requested function is not supported")
    CODE(MPI_T_ERR_MEMORY, "out of memory")
    CODE(MPI_T_ERR_INVALID, "invalid argument or value")
    CODE(MPI_T_ERR_INVALID_INDEX, "invalid index")
    CODE(MPI_T_ERR_INVALID_ITEM, "invalid item of an enumeration")
    CODE(MPI_T_ERR_INVALID_SESSION, "invalid performance session")
    CODE(MPI_T_ERR_INVALID_HANDLE, "invalid handle")
    CODE(MPI_T_ERR_INVALID_NAME, "no variable, event or category has that name")
    CODE(MPI_T_ERR_OUT_OF_HANDLES, "no more handles are available")
    CODE(MPI_T_ERR_OUT_OF_SESSIONS, "no more performance sessions are available")
    CODE(MPI_T_ERR_CVAR_SET_NOT_NOW, "the variable cannot be set now")
    CODE(MPI_T_ERR_CVAR_SET_NEVER, "the variable cannot be set any more")
    CODE(MPI_T_ERR_PVAR_NO_WRITE, "the variable cannot be written or reset")
    CODE(MPI_T_ERR_PVAR_NO_STARTSTOP, "the variable cannot be started or stopped")
    CODE(MPI_T_ERR_PVAR_NO_ATOMIC, "the variable cannot be read and reset in one step")
#undef CODE
    default: return nullptr;
  }
}

}  // namespace tagline::tools

using namespace tagline;
using namespace tagline::tools;

int PMPI_T_init_thread(int required, int* provided) {
  const Call call("MPI_T_init_thread");
  if (!is_thread_level(required)) return MPI_T_ERR_INVALID;
  if (users++ == 0) provided_level = required;
  give(provided, provided_level = std::max(provided_level, required));
  return MPI_SUCCESS;
}
PROFILING_ALIAS(MPI_T_init_thread);

int PMPI_T_finalize() {
  return tools::guarded("MPI_T_finalize", [&] {
    if (--users > 0) return;
    free_control_handles();
    free_performance_sessions();
    free_event_registrations();
  });
}
PROFILING_ALIAS(MPI_T_finalize);

int PMPI_T_enum_get_info(MPI_T_enum enumtype, int* num, char* name, int* name_len) {
  return tools::guarded("MPI_T_enum_get_info", [&] {
    const Enumeration& enumeration = lasting<Enumerations>().at(enumtype);
    give(num, enumeration.items.size());
    give_string(enumeration.name, name, name_len);
  });
}
PROFILING_ALIAS(MPI_T_enum_get_info);

int PMPI_T_enum_get_item(MPI_T_enum enumtype, int indx, int* value, char* name, int* name_len) {
  return tools::guarded("MPI_T_enum_get_item", [&] {
    give_string(entry_at(lasting<Enumerations>().at(enumtype).items, indx), name, name_len);
    give(value, indx);
  });
}
PROFILING_ALIAS(MPI_T_enum_get_item);

int PMPI_T_category_get_num(int* num_cat) {
  return tools::guarded("MPI_T_category_get_num",
                        [&] { arg::out(num_cat, "num_cat") = std::size(categories); });
}
PROFILING_ALIAS(MPI_T_category_get_num);

int PMPI_T_category_get_info(int cat_index, char* name, int* name_len, char* desc, int* desc_len,
                             int* num_cvars, int* num_pvars, int* num_categories) {
  return tools::guarded("MPI_T_category_get_info", [&] {
    const CategoryEntry& category = entry_at(categories, cat_index);
    give_string(category.name, name, name_len);
    give_string(category.description, desc, desc_len);
    give(num_cvars, members_of(cat_index, control_categories()).size());
    give(num_pvars, members_of(cat_index, performance_categories()).size());
    give(num_categories, subcategories_of(cat_index).size());
  });
}
PROFILING_ALIAS(MPI_T_category_get_info);

int PMPI_T_category_get_num_events(int cat_index, int* num_events) {
  return tools::guarded("MPI_T_category_get_num_events", [&] {
    give(arg::not_null(num_events, "num_events"), members_of(cat_index, event_categories()).size());
  });
}
PROFILING_ALIAS(MPI_T_category_get_num_events);

int PMPI_T_category_get_index(const char* name, int* cat_index) {
  return tools::guarded("MPI_T_category_get_index", [&] {
    const std::string_view wanted = arg::string(name, "name");
    arg::out(cat_index, "cat_index") =
        index_where(categories, [&](const CategoryEntry& entry) { return entry.name == wanted; });
  });
}
PROFILING_ALIAS(MPI_T_category_get_index);

int PMPI_T_category_get_cvars(int cat_index, int len, int indices[]) {
  return tools::guarded("MPI_T_category_get_cvars", [&] {
    give_indices(members_of(cat_index, control_categories()), len, indices);
  });
}
PROFILING_ALIAS(MPI_T_category_get_cvars);

int PMPI_T_category_get_pvars(int cat_index, int len, int indices[]) {
  return tools::guarded("MPI_T_category_get_pvars", [&] {
    give_indices(members_of(cat_index, performance_categories()), len, indices);
  });
}
PROFILING_ALIAS(MPI_T_category_get_pvars);

int PMPI_T_category_get_events(int cat_index, int len, int indices[]) {
  return tools::guarded("MPI_T_category_get_events", [&] {
    give_indices(members_of(cat_index, event_categories()), len, indices);
  });
}
PROFILING_ALIAS(MPI_T_category_get_events);

int PMPI_T_category_get_categories(int cat_index, int len, int indices[]) {
  return tools::guarded("MPI_T_category_get_categories",
                        [&] { give_indices(subcategories_of(cat_index), len, indices); });
}
PROFILING_ALIAS(MPI_T_category_get_categories);

// The categories never change.
int PMPI_T_category_changed(int* update_number) {
  return tools::guarded("MPI_T_category_changed",
                        [&] { arg::out(update_number, "update_number") = 0; });
}
PROFILING_ALIAS(MPI_T_category_changed);

#include "libmpi/tools/categories.hpp"

#include <algorithm>

#include "libmpi/tools/state.hpp"

using namespace tagline;
using namespace tagline::tools;

namespace {

// In the order of Category.
constexpr Named categories[] = {
    {"tagline", "All of Tagline's variables and events"},
    {"messages", "Sending and receiving messages, for the program and for collectives"},
    {"waiting", "What a rank does while it waits, and the search for deadlocks"},
    {"collectives", "The algorithms of collective calls"},
};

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

}  // namespace

int PMPI_T_category_get_num(int* num_cat) {
  return tools::guarded(fn::T_category_get_num,
                        [&] { arg::out(num_cat, "num_cat") = std::size(categories); });
}

int PMPI_T_category_get_info(int cat_index, char* name, int* name_len, char* desc, int* desc_len,
                             int* num_cvars, int* num_pvars, int* num_categories) {
  return tools::guarded(fn::T_category_get_info, [&] {
    const Named& category = entry_at(categories, cat_index);
    give_string(category.name, name, name_len);
    give_string(category.description, desc, desc_len);
    give(num_cvars, members_of(cat_index, control_categories()).size());
    give(num_pvars, members_of(cat_index, performance_categories()).size());
    give(num_categories, subcategories_of(cat_index).size());
  });
}

int PMPI_T_category_get_num_events(int cat_index, int* num_events) {
  return tools::guarded(fn::T_category_get_num_events, [&] {
    give(arg::not_null(num_events, "num_events"), members_of(cat_index, event_categories()).size());
  });
}

int PMPI_T_category_get_index(const char* name, int* cat_index) {
  return tools::guarded(fn::T_category_get_index, [&] {
    const std::string_view wanted = arg::string(name, "name");
    arg::out(cat_index, "cat_index") =
        index_where(categories, [&](const Named& entry) { return entry.name == wanted; });
  });
}

int PMPI_T_category_get_cvars(int cat_index, int len, int indices[]) {
  return tools::guarded(fn::T_category_get_cvars, [&] {
    give_indices(members_of(cat_index, control_categories()), len, indices);
  });
}

int PMPI_T_category_get_pvars(int cat_index, int len, int indices[]) {
  return tools::guarded(fn::T_category_get_pvars, [&] {
    give_indices(members_of(cat_index, performance_categories()), len, indices);
  });
}

int PMPI_T_category_get_events(int cat_index, int len, int indices[]) {
  return tools::guarded(fn::T_category_get_events, [&] {
    give_indices(members_of(cat_index, event_categories()), len, indices);
  });
}

int PMPI_T_category_get_categories(int cat_index, int len, int indices[]) {
  return tools::guarded(fn::T_category_get_categories,
                        [&] { give_indices(subcategories_of(cat_index), len, indices); });
}

// The categories never change.
int PMPI_T_category_changed(int* update_number) {
  return tools::guarded(fn::T_category_changed,
                        [&] { arg::out(update_number, "update_number") = 0; });
}

PROFILING_ALIASES(tools_categories);

// The enumerations that name the values of variables and events (MPI 5.0, 15.3.5).
#include "libmpi/tools/state.hpp"

using namespace tagline;
using namespace tagline::tools;

int PMPI_T_enum_get_info(MPI_T_enum enumtype, int* num, char* name, int* name_len) {
  return tools::guarded(fn::T_enum_get_info, [&] {
    const Enumeration& enumeration = state().enumerations.at(enumtype);
    give(num, enumeration.items.size());
    give_string(enumeration.name, name, name_len);
  });
}

int PMPI_T_enum_get_item(MPI_T_enum enumtype, int indx, int* value, char* name, int* name_len) {
  return tools::guarded(fn::T_enum_get_item, [&] {
    give_string(entry_at(state().enumerations.at(enumtype).items, indx), name, name_len);
    give(value, indx);
  });
}

PROFILING_ALIASES(tools_enumerations);

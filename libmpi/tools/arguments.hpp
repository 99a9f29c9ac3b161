// The checks and results that the functions of the tool information interface share
// (MPI 5.0, 15.3).
#pragma once

#include "libmpi/support/arguments.hpp"

namespace tagline::tools {

// Thrown with one of the MPI_T_ERR_* codes.
struct ToolError {
  int code;
};

inline void require(bool condition, int code) {
  if (!condition) throw ToolError{code};
}

// The results of the *_get_info functions may be left out with a null pointer.
template <class T, class Value>
void give(T* result, const Value& value) {
  if (result) *result = static_cast<T>(value);
}

// The convention of 15.3.3: `length` is the room on the way in, and the room needed on the way out.
inline void give_string(std::string_view value, char* buffer, int* length) {
  if (!length) return;
  if (buffer && *length > 0) write_string(value, buffer, *length);
  *length = static_cast<int>(value.size()) + 1;
}

// A category, a source or a type of event.
struct Named {
  const char* name;
  const char* description;
};

template <class Table>
auto& entry_at(Table& table, int index) {
  require(index >= 0 && index < std::ssize(table), MPI_T_ERR_INVALID_INDEX);
  return table[index];
}

template <class Table, class Matches>
int index_where(const Table& table, const Matches& matches) {
  for (int index = 0; index < std::ssize(table); ++index) {
    if (matches(table[index])) return index;
  }
  throw ToolError{MPI_T_ERR_INVALID_NAME};
}

}  // namespace tagline::tools

// What the entry points keep for the life of the process. The standard lets a program use error
// codes, error handlers and info objects while no engine runs, and predefined objects are the same
// in every session. The engine lock guards it all.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "libmpi/support/user_errors.hpp"
#include "runtime/base/attributes.hpp"
#include "runtime/base/error_handler.hpp"
#include "runtime/base/info.hpp"
#include "runtime/base/lasting.hpp"
#include "runtime/base/start_keys.hpp"
#include "runtime/comm/group.hpp"
#include "runtime/datatype/contents.hpp"

namespace tagline {

class NamedHandler;

// Making it takes no memory from the heap. What would is made on first use.
struct ProcessState {
  UserErrors user_errors;
  std::vector<NamedHandler*> named_handlers;
  std::optional<const ErrorHandler*> initial_error_handler;
  // Told of each failed call, before the error handler is.
  void (*error_observer)(int code, int error_class) = nullptr;

  std::optional<StartKeys> start_keys;
  Ref<Info> environment_info;

  Ref<Group> empty_group;
  Ref<ErrorTarget> null_file;
  bool has_set_null_file_handler = false;

  const Contents named_type_contents{MPI_COMBINER_NAMED};
  Ref<Datatype> lower_bound_marker;
  Ref<Datatype> upper_bound_marker;
  std::map<std::tuple<int, int, int>, MPI_Datatype> f90_types;  // By combiner, precision and range.

  std::vector<Keyval*> freed_keyvals_in_use;
  std::size_t keyval_calls_since_sweep = 0;

  // Objects that the program had not freed when MPI ended. They are never destroyed.
  std::vector<const Object*> invalidated_objects;
};

inline ProcessState& process_state() { return lasting<ProcessState>(); }

}  // namespace tagline

// Group handles.
#pragma once

#include "libmpi/support/guard.hpp"
#include "libmpi/support/process_state.hpp"
#include "runtime/comm/group.hpp"

namespace tagline {

template <>
struct HandleTraits<Group> {
  using Handle = MPI_Group;
  static constexpr HandleKind kind = HandleKind::group;
  static constexpr ErrorClass error_class = ErrorClass::group;
  static constexpr const char* noun = "group";
  static Handle null() { return MPI_GROUP_NULL; }

  static Group* predefined(Handle handle) {
    if (handle != MPI_GROUP_EMPTY) return nullptr;
    Ref<Group>& empty = process_state().empty_group;
    if (!empty) empty = make<Group>(0, 0, 0);
    return empty.get();
  }
  static std::optional<Handle> predefined_handle(const Group& group) {
    return group.size() == 0 ? std::optional(MPI_GROUP_EMPTY) : std::nullopt;
  }
};

namespace arg {

inline const Group& group(MPI_Group handle) { return Handles<Group>::get(handle); }

}  // namespace arg
}  // namespace tagline

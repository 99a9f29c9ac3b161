#include "libmpi/support/datatype_arguments.hpp"

#include <array>

#include "libmpi/support/process_state.hpp"

#ifndef MPIX_C_FLOAT16
#define MPIX_C_FLOAT16 MPI_DATATYPE_NULL
#endif
#ifndef MPIX_BFLOAT16
#define MPIX_BFLOAT16 MPI_DATATYPE_NULL
#endif
#ifndef MPIX_C_SHORT_FLOAT_COMPLEX
#define MPIX_C_SHORT_FLOAT_COMPLEX MPI_DATATYPE_NULL
#define MPIX_CXX_SHORT_FLOAT_COMPLEX MPI_DATATYPE_NULL
#endif

namespace tagline {
namespace {

// Not a table, since Open MPI's handles are known only once the library is loaded.
std::array<MPI_Datatype, predefined_type_count> predefined_handles() {
  return {
#define PREDEFINED_TYPE(name, constant, ...) constant,
#include "runtime/datatype/predefined_types.def"
#undef PREDEFINED_TYPE
  };
}

#ifdef MPI_LB
// MPI-1's MPI_LB and MPI_UB hold nothing but a marker.
Datatype* bound_marker(MPI_Datatype handle) {
  const bool is_lower = handle == MPI_LB;
  if (!is_lower && handle != MPI_UB) return nullptr;
  Ref<Datatype>& marker =
      is_lower ? process_state().lower_bound_marker : process_state().upper_bound_marker;
  if (!marker) {
    marker = Datatype::make_predefined(Predefined::byte, {.has_lower_marker = is_lower,
                                                          .has_upper_marker = !is_lower,
                                                          .placed = LayoutBuilder().finish()});
    marker->set_name(is_lower ? "MPI_LB" : "MPI_UB");
  }
  return marker.get();
}
#endif

}  // namespace

Datatype* HandleTraits<Datatype>::search(MPI_Datatype handle) {
  const auto handles = predefined_handles();
  for (std::size_t i = 0; i < handles.size() && handle != MPI_DATATYPE_NULL; ++i) {
    if (handles[i] != handle) continue;
    Datatype* type = &predefined_type(static_cast<Predefined>(i));
    known_[place_of(handle)] = {handle, type};
    return type;
  }
#ifdef MPI_LB
  return bound_marker(handle);
#else
  return nullptr;
#endif
}

std::optional<MPI_Datatype> HandleTraits<Datatype>::predefined_handle(const Datatype& type) {
  if (!type.is_predefined()) return std::nullopt;
#ifdef MPI_LB
  if (type.size() == 0) return &type == bound_marker(MPI_LB) ? MPI_LB : MPI_UB;
#endif
  return predefined_handles()[static_cast<std::size_t>(type.which())];
}

const Datatype& arg::type_of_nothing(MPI_Count elements, MPI_Datatype handle) {
  return committed_type(elements == 0 && handle == MPI_DATATYPE_NULL ? MPI_BYTE : handle);
}

void arg::check_special_base(const void* base, std::int64_t elements, const Datatype& type) {
  if (elements == 0 || type.size() == 0) return;
  if (base) fail(ErrorClass::buffer, "MPI_IN_PLACE cannot be used here");
  // No object lies in the first page, so data there was not described by its address.
  if (type.true_lower_bound() < 4096) {
    fail(ErrorClass::buffer, "the buffer is a null pointer, but its count is ", elements);
  }
}

}  // namespace tagline

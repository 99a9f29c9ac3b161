// Handles of reduction operations.
#pragma once

#include "libmpi/support/guard.hpp"
#include "runtime/datatype/reduction.hpp"

namespace tagline {

template <>
struct HandleTraits<Op> {
  using Handle = MPI_Op;
  static constexpr HandleKind kind = HandleKind::op;
  static constexpr ErrorClass error_class = ErrorClass::op;
  static constexpr const char* noun = "operation";
  static Handle null() { return MPI_OP_NULL; }

  static Op* predefined(Handle handle) {
#define PREDEFINED_OP(name, constant) \
  if (handle == (constant)) return &predefined_op(PredefinedOp::name);
#include "runtime/datatype/predefined_ops.def"
#undef PREDEFINED_OP
    return nullptr;
  }

  static std::optional<Handle> predefined_handle(const Op& op) {
    const Handle handles[] = {
#define PREDEFINED_OP(name, constant) constant,
#include "runtime/datatype/predefined_ops.def"
#undef PREDEFINED_OP
    };
    if (!op.is_predefined()) return std::nullopt;
    return handles[static_cast<int>(op.which())];
  }
};

namespace arg {

// Any operation but the two that only one-sided calls take.
inline const Op& reduction(MPI_Op handle) {
  const Op& op = Handles<Op>::get(handle);
  if (handle == MPI_REPLACE || handle == MPI_NO_OP) {
    fail(ErrorClass::op, op.name(), " can be used only in one-sided calls");
  }
  return op;
}

}  // namespace arg
}  // namespace tagline

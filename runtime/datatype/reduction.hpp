// Reduction operations, and their application to typed memory.
#pragma once

#include <cstdint>

#include "runtime/base/object.hpp"
#include "runtime/datatype/datatype.hpp"

namespace tagline {

enum class PredefinedOp : std::uint8_t {
#define PREDEFINED_OP(name, constant) name,
#include "runtime/datatype/predefined_ops.def"
#undef PREDEFINED_OP
};

class Op : public Object {
 public:
  bool is_commutative() const { return is_commutative_; }
  bool is_predefined() const { return is_predefined_; }
  // Which operation this is. Only for a predefined one.
  PredefinedOp which() const { return which_; }
  // "MPI_SUM", or "a user-defined operation".
  const char* name() const;

  // inout = in op inout. A user-defined operation overrides it; callers use a Reducer.
  virtual void apply(const void* in, void* inout, std::int64_t count, const Datatype& type) const;

 protected:
  explicit Op(bool is_commutative) : is_commutative_(is_commutative) {}

 private:
  friend Op& predefined_op(PredefinedOp which);
  explicit Op(PredefinedOp which);

  bool is_commutative_;
  bool is_predefined_ = false;
  PredefinedOp which_ = PredefinedOp::no_op;
};

// Never destroyed.
Op& predefined_op(PredefinedOp which);

// out[i] = left[i] op right[i] over `count` numbers, at any alignment. `out` may be either input.
using Kernel = void (*)(const void* left, const void* right, void* out, std::int64_t count);

// An operation bound to a type, neither of which it owns. All buffers are laid out as the type
// says, in host memory.
class Reducer {
 public:
  Reducer() = default;
  // Throws ErrorClass::op if the operation does not apply to the type.
  Reducer(const Op& op, const Datatype& anywhere);

  const Op& op() const { return *op_; }

  // inout = in op inout. MPI_REPLACE keeps `in`, and MPI_NO_OP keeps `inout`.
  void operator()(const void* in, void* inout, std::int64_t count) const {
    combine(in, inout, inout, count);
  }

  // out = left op right. `out` may be either input, but a user-defined operation then needs a
  // temporary copy if it is `left`.
  void combine(const void* left, const void* right, void* out, std::int64_t count) const {
    if (is_direct_) return kernel_(left, right, out, count * numbers_);
    combine_indirectly(left, right, out, count);
  }

 private:
  void combine_indirectly(const void* left, const void* right, void* out, std::int64_t count) const;
  void combine_packed(const void* left, const void* right, void* out, std::int64_t count) const;
  void call_user(const void* left, const void* right, void* out, std::int64_t count) const;

  const Op* op_ = nullptr;
  const Datatype* type_ = nullptr;
  Kernel kernel_ = nullptr;
  std::int64_t numbers_ = 1;  // How many the kernel counts in one element of the type.
  bool is_direct_ = false;    // The kernel works on the buffers as they are.
};

}  // namespace tagline

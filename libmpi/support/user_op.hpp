// A reduction operation that the program has defined.
#pragma once

#include <algorithm>
#include <functional>
#include <limits>

#include "libmpi/support/datatype_arguments.hpp"
#include "libmpi/support/op_arguments.hpp"

namespace tagline {

template <class Count>
class UserOp final : public Op {
 public:
  using Function = void(void*, void*, Count*, MPI_Datatype*);

  UserOp(Function* callback, bool commutes) : Op(commutes), function(callback) {}

  // A count that is too large for the function's parameter takes several calls.
  void apply(const void* in, void* inout, std::int64_t count, const Datatype& type) const override {
    const Ref<const Op> alive(this);
    const TemporaryHandle<Datatype> temporary(type);
    const Unlocked unlocked;
    for (std::int64_t done = 0; done < count;) {
      const std::int64_t offset = done * type.extent();
      auto length = static_cast<Count>(
          std::min<std::int64_t>(count - done, std::numeric_limits<Count>::max()));
      done += length;
      MPI_Datatype handle = temporary.handle;
      if (proxy) {
        proxy(displaced(in, offset), displaced(inout, offset), length, handle);
      } else {
        function(displaced(in, offset), displaced(inout, offset), &length, &handle);
      }
    }
  }

  Function* const function;
  // C++ bindings have this called in place of the function.
  std::function<void(void*, void*, Count, MPI_Datatype)> proxy;
};

namespace arg {

inline UserOp<int>& user_op(MPI_Op handle) {
  auto* op = dynamic_cast<UserOp<int>*>(&Handles<Op>::get(handle));
  if (!op) fail(ErrorClass::op, "the operation was not made by MPI_Op_create");
  return *op;
}

}  // namespace arg
}  // namespace tagline

#include "libmpi/fortran/section_call.hpp"

#include "libmpi/fortran/section.hpp"
#include "libmpi/fortran/section_copies.hpp"
#include "libmpi/support/comm_arguments.hpp"
#include "libmpi/support/datatype_arguments.hpp"
#include "libmpi/support/file_arguments.hpp"
#include "libmpi/support/request_arguments.hpp"
#include "libmpi/support/session_arguments.hpp"
#include "libmpi/support/window_arguments.hpp"
#include "runtime/base/log.hpp"

namespace tagline::fortran {
namespace {

template <class T>
T* object_with_number(int number) {
  return Handles<T>::find(handle_with_number<HandleOf<T>>(number));
}

ErrorTarget* error_target(HandleKind kind, int number) {
  switch (kind) {
    case HandleKind::comm: return object_with_number<Comm>(number);
    case HandleKind::window: return object_with_number<rma::Window>(number);
    case HandleKind::file: return object_with_number<io::File>(number);
    case HandleKind::session: return object_with_number<Session>(number);
    default: return nullptr;
  }
}

}  // namespace

SectionCall::SectionCall(const MpiFunction& function, HandleKind owner_kind, int owner)
    : function_(function), owner_kind_(owner_kind), owner_(owner) {}

// An operation that still runs keeps its type and its copies alive.
SectionCall::~SectionCall() {
  if (types_made_ == 0 && !copies_) return;
  const Call call(function_);
  for (Made& made : std::span(made_, types_made_)) {
    Handles<Datatype>::withdraw(*made.type);
    made.type = nullptr;
  }
  copies_ = nullptr;
}

void SectionCall::attempt(FunctionRef<void()> step) {
  if (code != MPI_SUCCESS) return;
  code = guarded(function_, [&](Call& call) {
    call.raise_on(error_target(owner_kind_, owner_));
    step();
  });
}

bool SectionCall::describe(const Descriptor& descriptor, const int* partitions, MPI_Count count,
                           int*& datatype) {
  if (descriptor.is_contiguous()) return false;
  const int made_before = types_made_;
  attempt([&] {
    // Bad arguments are left to the C function, which knows whether they are significant.
    const Datatype* type = object_with_number<Datatype>(*datatype);
    if (count <= 0 || !type || !type->is_committed() || (partitions && *partitions <= 0)) return;
    if (!type->is_custom() && type->size() == 0) return;
    const Section section(descriptor);
    const Ref<Datatype> placed = partitions ? section.type_of_partition(*partitions, count, *type)
                                            : section.type_of(count, *type);
    made_[types_made_] = {placed, number_of_handle(Handles<Datatype>::publish(*placed))};
    datatype = &made_[types_made_++].number;
  });
  return types_made_ > made_before;
}

void* SectionCall::blocks(const Descriptor& descriptor, Intent intent) {
  void* base = descriptor.base;
  if (descriptor.is_contiguous()) return base;
  attempt([&] {
    if (!copies_) copies_ = make<SectionCopies>();
    base = copies_->add(descriptor, intent != Intent::in);
  });
  return base;
}

void* SectionCall::memory(const Descriptor& descriptor) {
  if (descriptor.is_contiguous()) return descriptor.base;
  attempt([] {
    fail(ErrorClass::buffer, "the memory is an array section with gaps; it must be contiguous");
  });
  return nullptr;
}

void SectionCall::finish(const int* request, int* ierror) {
  set_ierror(ierror, code);
  if (!copies_) return;
  const Call call(function_);
  Request* made = request && code == MPI_SUCCESS ? object_with_number<Request>(*request) : nullptr;
  if (!made || (!made->is_pending() && !made->is_persistent())) return copies_->copy_out();
  or_die([&] { dynamic_cast<coll::Operation&>(*made).staging = copies_; });
}

}  // namespace tagline::fortran

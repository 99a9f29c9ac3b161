#include "libmpi/coll/arguments.hpp"

#include "libmpi/support/info_arguments.hpp"

namespace tagline {

coll::Lifetime CallForm::check_request_arguments() const {
  arg::out(request_, "request") = MPI_REQUEST_NULL;
  if (mode_ == Mode::nonblocking) return coll::Lifetime::nonblocking;
  arg::hints(info_);
  return coll::Lifetime::persistent;
}

void CallForm::publish(const Ref<coll::Operation>& operation, coll::Keepsakes keepsakes) const {
  operation->keepsakes = std::move(keepsakes);
  if (mode_ == Mode::nonblocking) operation->start();
  *request_ =
      mode_ == Mode::nonblocking ? publish_started(operation) : publish_persistent(operation);
}

coll::Blocks BlockArguments::checked(int blocks) const {
  if (shape_ == Shape::equal) {
    const Buffer first = arg::buffer(base_, blocks > 0 ? count_ : 0, type_);
    std::int64_t bytes = 0;
    if (__builtin_mul_overflow(first.bytes(), blocks, &bytes)) {
      fail(ErrorClass::count, "count ", count_, " makes more bytes than can be addressed");
    }
    return coll::Blocks(first);
  }
  return {blocks, [this](int index) { return listed_block(index); }};
}

Buffer BlockArguments::listed_block(int index) const {
  const std::int64_t count = counts_.at(index, "an array of counts");
  const bool is_typed = shape_ == Shape::typed;
  // Programs leave the type of an empty block unset.
  if (is_typed && count == 0) return coll::nothing();
  MPI_Datatype type = is_typed ? arg::not_null(types_, "an array of datatypes")[index] : type_;
  std::int64_t displacement = displacements_.at(index, "an array of displacements");
  if (!is_typed &&
      __builtin_mul_overflow(displacement, arg::datatype(type).extent(), &displacement)) {
    fail(ErrorClass::arg, "displacement ", index, " lies beyond what can be addressed");
  }
  // With MPI_BOTTOM, the displacement may be the address.
  const bool is_address = !base_ && displacement >= 4096;
  Buffer block =
      arg::mapped_shape(is_address ? displaced(base_, displacement) : base_, count, type);
  block.base = displaced(base_, displacement);
  return located(block);
}

}  // namespace tagline

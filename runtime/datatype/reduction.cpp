#include "runtime/datatype/reduction.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "runtime/base/error.hpp"
#include "runtime/datatype/buffer.hpp"
#include "runtime/datatype/kernels.hpp"

namespace tagline {
namespace {

constexpr const char* op_names[] = {
#define PREDEFINED_OP(name, constant) #constant,
#include "runtime/datatype/predefined_ops.def"
#undef PREDEFINED_OP
};

bool only_selects(PredefinedOp op) {
  return op == PredefinedOp::replace || op == PredefinedOp::no_op;
}

}  // namespace

Op::Op(PredefinedOp which)
    : is_commutative_(!only_selects(which)), is_predefined_(true), which_(which) {}

const char* Op::name() const {
  return is_predefined_ ? op_names[static_cast<std::size_t>(which_)] : "a user-defined operation";
}

void Op::apply(const void* in, void* inout, std::int64_t count, const Datatype& type) const {
  Reducer(*this, type)(in, inout, count);
}

Op& predefined_op(PredefinedOp which) {
  static const auto ops = [] {
    std::array<Op*, std::size(op_names)> all{};
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i] = new Op(static_cast<PredefinedOp>(i));
      all[i]->retain();
    }
    return all;
  }();
  return *ops[static_cast<std::size_t>(which)];
}

Reducer::Reducer(const Op& op, const Datatype& anywhere) : op_(&op), type_(&anywhere.on_host()) {
  const Datatype& type = *type_;
  if (type.is_custom()) fail(ErrorClass::type, "a custom datatype cannot be reduced");
  if (!op.is_predefined() || only_selects(op.which()) || type.size() == 0) return;
  const Datatype* element = type.element();
  if (!element) {
    fail(ErrorClass::op, op.name(),
         " needs a datatype made of one predefined type; for this one, use MPI_Op_create");
  }
  const PredefinedTraits& traits = traits_of(element->which());
  const bool is_padded_pair = type.is_predefined() && !type.is_dense();
  const KernelChoice choice = choose_kernel(op.which(), traits, is_padded_pair);
  if (!choice.kernel) fail(ErrorClass::op, op.name(), " is not defined for ", traits.name);
  kernel_ = choice.kernel;
  numbers_ = choice.numbers * (element == &type ? 1 : type.size() / element->size());
  is_direct_ = is_padded_pair || (type.is_dense() && type.true_lower_bound() == 0);
}

void Reducer::combine_indirectly(const void* left, const void* right, void* out,
                                 std::int64_t count) const {
  if (count == 0) return;
  if (!op_->is_predefined()) return call_user(left, right, out, count);
  if (kernel_) return combine_packed(left, right, out, count);
  const void* kept = op_->which() == PredefinedOp::replace ? left : right;
  if (kept != out) copy({const_cast<void*>(kept), count, type_}, {out, count, type_});
}

// Gathers pieces that fit the first-level cache, so that any layout gets the vector kernels.
void Reducer::combine_packed(const void* left, const void* right, void* out,
                             std::int64_t count) const {
  const Buffer lefts{const_cast<void*>(left), count, type_};
  const Buffer rights{const_cast<void*>(right), count, type_};
  const Buffer outs{out, count, type_};
  if (outs.is_contiguous()) {
    return kernel_(lefts.start(), rights.start(), outs.start(), count * numbers_);
  }
  alignas(64) std::byte left_piece[4096];
  alignas(64) std::byte right_piece[sizeof left_piece];
  const std::int64_t number_size = type_->size() / numbers_;
  const std::int64_t step = std::ssize(left_piece) / number_size * number_size;
  for (std::int64_t offset = 0; offset < outs.bytes(); offset += step) {
    const std::int64_t length = std::min(step, outs.bytes() - offset);
    pack(lefts, offset, left_piece, length);
    pack(rights, offset, right_piece, length);
    kernel_(left_piece, right_piece, right_piece, length / number_size);
    unpack(outs, offset, right_piece, length);
  }
}

void Reducer::call_user(const void* left, const void* right, void* out, std::int64_t count) const {
  if (out == right) return op_->apply(left, out, count, *type_);
  const Buffer rights{const_cast<void*>(right), count, type_};
  const Buffer outs{out, count, type_};
  if (out != left) {
    copy(rights, outs);
    return op_->apply(left, out, count, *type_);
  }
  // The function may assign whole C structures, so the copy has room for their padding too.
  const std::int64_t reach = (count - 1) * type_->extent();
  const std::int64_t padding = std::abs(type_->extent()) + std::int64_t{alignof(std::max_align_t)};
  std::vector<std::byte> memory(
      static_cast<std::size_t>(std::abs(reach) + type_->true_extent() + 2 * padding));
  const std::int64_t lowest = type_->true_lower_bound() + std::min<std::int64_t>(reach, 0);
  const std::int64_t origin = (padding - lowest) & -std::int64_t{alignof(std::max_align_t)};
  const Buffer spare{displaced(memory.data(), origin), count, type_};
  copy(rights, spare);
  op_->apply(left, spare.base, count, *type_);
  copy(spare, outs);
}

}  // namespace tagline

#include "runtime/rma/update.hpp"

#include "runtime/base/error.hpp"
#include "runtime/datatype/kernels.hpp"

namespace tagline::rma {

constinit Update Update::known_[op_count][predefined_type_count] = {};

Update::Update(PredefinedOp op, Predefined element) : op_(op) {
  const PredefinedTraits& traits = traits_of(element);
  size_ = static_cast<std::int16_t>(traits.size());
  if (op == PredefinedOp::replace || op == PredefinedOp::no_op) return;
  const KernelChoice choice = choose_kernel(op, traits, false);
  if (!choice.kernel) {
    fail(ErrorClass::op, predefined_op(op).name(), " is not defined for ", traits.name);
  }
  kernel_ = choice.kernel;
  numbers_ = static_cast<std::int16_t>(choice.numbers);
  adds_integers_ = op == PredefinedOp::sum && traits.family == Family::integer;
}

void Update::combine(const void* operand, void* target, std::int64_t length) const {
  kernel_(operand, target, target, length / size_ * numbers_);
}

void Update::apply(const AccumulateLock& lock, const Buffer& target, std::int64_t offset,
                   std::int64_t length, const void* operand, void* old) const {
  const bool is_contiguous = target.is_contiguous();
  if (length == size_ && is_contiguous && try_word(lock, target.start() + offset, operand, old)) {
    return;
  }
  lock.exclusively([&] {
    if (old) pack(target, offset, old, length);
    if (op_ == PredefinedOp::replace) unpack(target, offset, operand, length);
    if (!kernel_) return;
    if (is_contiguous) return combine(operand, target.start() + offset, length);
    alignas(64) std::byte gathered[longest_piece];
    pack(target, offset, gathered, length);
    combine(operand, gathered, length);
    unpack(target, offset, gathered, length);
  });
}

void swap_if_equal(const AccumulateLock& lock, const Buffer& target, const void* replacement,
                   const void* expected, void* old) {
  const std::int64_t size = target.bytes();
  const auto atomically = [&]<class Word>(Word /*zero*/) {
    Word before = load_word<Word>(expected);
    std::atomic_ref(*static_cast<Word*>(target.base))
        .compare_exchange_strong(before, load_word<Word>(replacement));
    std::memcpy(old, &before, sizeof before);
  };
  if (target.is_contiguous() && try_as_word(lock, target.base, size, atomically)) return;
  lock.exclusively([&] {
    pack(target, 0, old, size);
    if (std::memcmp(old, expected, size) == 0) unpack(target, 0, replacement, size);
  });
}

}  // namespace tagline::rma

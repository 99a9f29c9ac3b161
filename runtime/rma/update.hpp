// Accumulating into memory that this process can reach, atomically for each element.
#pragma once

#include <cstdint>
#include <cstring>

#include "runtime/datatype/buffer.hpp"
#include "runtime/datatype/reduction.hpp"
#include "runtime/rma/control.hpp"

namespace tagline::rma {

// A predefined operation on a predefined type. Operands and old values are packed.
class Update {
 public:
  // No piece is longer, so that the lock is never held for long, and a piece fits an active
  // message.
  static constexpr std::int64_t longest_piece = 23 * 1024;

  // Throws ErrorClass::op if the operation does not apply to the type.
  static const Update& of(PredefinedOp op, Predefined element) {
    Update& known = known_[static_cast<int>(op)][static_cast<int>(element)];
    if (rarely(known.size_ == 0)) known = Update(op, element);
    return known;
  }
  // Until of() has made that one, its try_word() does nothing.
  static const Update& if_known(PredefinedOp op, Predefined element) {
    return known_[static_cast<int>(op)][static_cast<int>(element)];
  }
  constexpr Update() = default;

  PredefinedOp op() const { return op_; }
  bool has_operand() const { return op_ != PredefinedOp::no_op; }
  bool adds_integers() const { return adds_integers_; }
  // The longest piece that holds whole elements.
  std::int64_t piece_bytes() const { return longest_piece / size_ * size_; }

  // Updates one piece: the packed bytes [offset, offset + length) of `target`. `old` may be null.
  void apply(const AccumulateLock& lock, const Buffer& target, std::int64_t offset,
             std::int64_t length, const void* operand, void* old) const;
  // Updates one element with a CPU atomic. False, with nothing done, if that is not possible now.
  bool try_word(const AccumulateLock& lock, void* target, const void* operand, void* old) const;
  // For memory that nobody else touches. Not for MPI_REPLACE and MPI_NO_OP.
  void combine(const void* operand, void* target, std::int64_t length) const;

 private:
  static constexpr int op_count = static_cast<int>(PredefinedOp::no_op) + 1;
  static Update known_[op_count][predefined_type_count];

  Update(PredefinedOp op, Predefined element);
  template <class Word>
  void apply_to_word(void* target, const void* operand, void* old) const;

  Kernel kernel_ = nullptr;
  std::int16_t numbers_ = 0;  // How many the kernel counts in one element.
  std::int16_t size_ = 0;
  PredefinedOp op_{};
  bool adds_integers_ = false;
};

inline constexpr std::int64_t longest_swapped = size_of(Form::int128);

// MPI_Compare_and_swap on one element.
void swap_if_equal(const AccumulateLock& lock, const Buffer& target, const void* replacement,
                   const void* expected, void* old);

template <class Word>
Word load_word(const void* from) {
  Word word;
  std::memcpy(&word, from, sizeof word);
  return word;
}

// Shares the lock for action(Word{}), where Word is the integer that is `size` bytes long.
template <class Action>
[[gnu::always_inline]] inline bool try_as_word(const AccumulateLock& lock, const void* target,
                                               std::int64_t size, const Action& action) {
  const auto attempt = [&](auto word) __attribute__((always_inline)) {
    return reinterpret_cast<std::uintptr_t>(target) % sizeof word == 0 &&
           lock.try_shared([&] { action(word); });
  };
  if (size == 8) return attempt(std::uint64_t{});
  if (size == 4) return attempt(std::uint32_t{});
  if (size == 2) return attempt(std::uint16_t{});
  return size == 1 && attempt(std::uint8_t{});
}

template <class Word>
[[gnu::always_inline]] inline void Update::apply_to_word(void* target, const void* operand,
                                                         void* old) const {
  const std::atomic_ref<Word> word(*static_cast<Word*>(target));
  Word before;
  if (adds_integers_) {
    before = word.fetch_add(load_word<Word>(operand));
  } else if (kernel_) {
    before = word.load();
    Word after;
    do {
      kernel_(operand, &before, &after, numbers_);
    } while (!word.compare_exchange_weak(before, after));
  } else {
    before = has_operand() ? word.exchange(load_word<Word>(operand)) : word.load();
  }
  if (old) std::memcpy(old, &before, sizeof before);
}

[[gnu::always_inline]] inline bool Update::try_word(const AccumulateLock& lock, void* target,
                                                    const void* operand, void* old) const {
  return try_as_word(lock, target, size_,
                     [&](auto word) { apply_to_word<decltype(word)>(target, operand, old); });
}

}  // namespace tagline::rma

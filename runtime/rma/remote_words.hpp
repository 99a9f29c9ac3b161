// Accumulating with UCX's atomics. Those are not atomic with a processor's, so a word that takes
// this path must take it for all ranks and all operations. The size of an element and its address
// decide that, and the standard asks for atomicity only where both agree (MPI 5.0, 12.7.1).
#pragma once

#include "runtime/rma/update.hpp"
#include "runtime/rma/window.hpp"

namespace tagline::rma {

// Its calls return when the target has been updated, which also orders them.
class RemoteWords {
 public:
  // Nothing unless elements of this size in that rank's segment take this path, where aligned. It
  // may wait for the rank.
  static std::optional<RemoteWords> of(Window& window, int rank, std::int64_t size);

  bool is_aligned(std::int64_t offset) const { return memory_->is_aligned(offset, size_); }
  // On the `length` bytes at that offset in the segment. `operand` is unused by MPI_NO_OP.
  void apply(const Update& update, std::int64_t offset, std::int64_t length,
             const std::byte* operand, std::byte* old) const;
  void swap_if_equal(std::int64_t offset, const void* replacement, const void* expected,
                     void* old) const;

 private:
  class Word;

  RemoteWords(Window& window, int rank, RemoteMemory& memory, std::int64_t size)
      : window_(&window), rank_(rank), memory_(&memory), size_(size) {}
  void await(std::span<Word> words) const;
  void combine(const Update& update, std::int64_t offset, const std::byte* operand,
               std::span<Word> words) const;

  Window* window_;
  int rank_;
  RemoteMemory* memory_;
  std::int64_t size_;
};

}  // namespace tagline::rma

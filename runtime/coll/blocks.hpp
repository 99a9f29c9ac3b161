// A buffer that has one block for each rank, or for each neighbour.
#pragma once

#include <algorithm>
#include <span>

#include "runtime/base/function_ref.hpp"
#include "runtime/base/pool.hpp"
#include "runtime/datatype/buffer.hpp"

namespace tagline::coll {

class Blocks {
 public:
  // For the ranks at which the buffer is not significant.
  Blocks() : first_(byte_buffer(nullptr, 0)) {}
  // Equal blocks, one after the other.
  explicit Blocks(Buffer first) : first_(first), stride_(first.count) {}
  // Any blocks. Their types stay alive.
  Blocks(int blocks, FunctionRef<Buffer(int)> block_of);
  // The same data as every block.
  static Blocks repeating(Buffer data) {
    Blocks blocks(data);
    blocks.stride_ = 0;
    return blocks;
  }

  Buffer operator[](int index) const {
    return list_ ? list_->each[index] : first_.slice(index * stride_, first_.count);
  }
  // Whether every rank can tell all the lengths from its own.
  bool are_equal() const { return !list_; }
  // Of the first `blocks` together.
  std::int64_t bytes(int blocks) const;
  // The first `blocks` as one buffer, if they have one type and follow each other.
  Buffer joined(int blocks) const { return joined(0, blocks); }
  Buffer joined(int first, int end) const;
  // Copies of one Blocks are the same. That is how a call says MPI_IN_PLACE.
  bool is_same_as(const Blocks& other) const {
    return list_.get() == other.list_.get() && first_.base == other.first_.base &&
           first_.type == other.first_.type && first_.count == other.first_.count;
  }
  // The type that the caller must keep alive.
  const Datatype* type() const { return first_.type; }

 private:
  struct List final : Object, Pooled {
    explicit List(int blocks);
    ~List() override;

    std::span<Buffer> each;
    int filled = 0;
  };

  Buffer first_;
  std::int64_t stride_ = 0;  // In elements.
  Ref<const List> list_;
};

// `whole` in `parts` shares whose counts differ by at most one.
Blocks shares_of(const Buffer& whole, int parts);
// Where one of those begins.
inline std::int64_t share_start(std::int64_t count, int parts, std::int64_t share) {
  return share * (count / parts) + std::min(share, count % parts);
}

// Whether an algorithm may work in the operand itself.
inline bool is_in_place(const Buffer& mine, const Buffer& result) {
  return mine.base == result.base && mine.count == result.count && mine.type == result.type;
}

}  // namespace tagline::coll

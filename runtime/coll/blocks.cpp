#include "runtime/coll/blocks.hpp"

namespace tagline::coll {

// The pool has no empty blocks, hence the spare place.
Blocks::List::List(int blocks)
    : each(static_cast<Buffer*>(pool.take((blocks + 1) * sizeof(Buffer))), blocks) {}

Blocks::List::~List() {
  for (const Buffer& block : each.first(filled)) block.type->release();
  pool.give_back(each.data(), (each.size() + 1) * sizeof(Buffer));
}

Blocks::Blocks(int blocks, FunctionRef<Buffer(int)> block_of) : Blocks() {
  auto list = make<List>(blocks);
  for (int& i = list->filled; i < blocks; ++i) (list->each[i] = block_of(i)).type->retain();
  list_ = std::move(list);
}

std::int64_t Blocks::bytes(int blocks) const {
  if (!list_) return first_.bytes() * blocks;
  std::int64_t sum = 0;
  for (int i = 0; i < blocks; ++i) sum += list_->each[i].bytes();
  return sum;
}

Buffer Blocks::joined(int first, int end) const {
  Buffer whole = (*this)[first].slice(0, 0);
  for (int i = first; i < end; ++i) whole.count += (*this)[i].count;
  return whole;
}

Blocks shares_of(const Buffer& whole, int parts) {
  const auto start = [&](std::int64_t i) { return share_start(whole.count, parts, i); };
  return {parts, [&](int i) { return whole.slice(start(i), start(i + 1) - start(i)); }};
}

}  // namespace tagline::coll

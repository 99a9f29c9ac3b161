#include "runtime/coll/blocks.hpp"

#include <algorithm>

namespace tagline::coll {

Blocks::List::List(std::vector<Buffer> blocks) : each(std::move(blocks)) {
  for (const Buffer& block : each) block.type->retain();
}

Blocks::List::~List() {
  for (const Buffer& block : each) block.type->release();
}

Blocks::Blocks(std::vector<Buffer> each) : Blocks() { list_ = make<List>(std::move(each)); }

Blocks Blocks::repeating(Buffer data) {
  Blocks blocks(data);
  blocks.stride_ = 0;
  return blocks;
}

std::int64_t Blocks::bytes(int blocks) const {
  if (!list_) return first_.bytes() * blocks;
  std::int64_t sum = 0;
  for (int i = 0; i < blocks; ++i) sum += list_->each[i].bytes();
  return sum;
}

Buffer Blocks::joined(int blocks) const {
  Buffer whole = (*this)[0].slice(0, 0);
  for (int i = 0; i < blocks; ++i) whole.count += (*this)[i].count;
  return whole;
}

Blocks shares_of(const Buffer& whole, int parts) {
  const std::int64_t least = whole.count / parts;
  const std::int64_t larger = whole.count % parts;
  std::vector<Buffer> shares;
  shares.reserve(parts);
  for (std::int64_t i = 0; i < parts; ++i) {
    shares.push_back(whole.slice(i * least + std::min(i, larger), least + (i < larger ? 1 : 0)));
  }
  return Blocks(std::move(shares));
}

}  // namespace tagline::coll

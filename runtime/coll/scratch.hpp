// Temporary room for elements of a type, laid out as the type says.
#pragma once

#include "runtime/datatype/buffer.hpp"

namespace tagline::coll {

class Scratch {
 public:
  Scratch(std::int64_t count, const Datatype& type);
  explicit Scratch(std::int64_t bytes) : Scratch(bytes, predefined_type(Predefined::byte)) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const Buffer& buffer() const { return buffer_; }
  Buffer slice(std::int64_t first, std::int64_t count) const { return buffer_.slice(first, count); }

 private:
  std::size_t bytes_ = 0;
  void* memory_;
  Buffer buffer_;
};

}  // namespace tagline::coll

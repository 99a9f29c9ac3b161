// A copy in host memory, with the same layout, of a buffer that lies on a GPU: for reductions and
// the program's callbacks, which run on the processor. A buffer in host memory stands for itself.
#pragma once

#include <optional>

#include "runtime/coll/scratch.hpp"
#include "runtime/datatype/gpu_buffer.hpp"

namespace tagline::coll {

class HostCopy {
 public:
  explicit HostCopy(const Buffer& original) : original_(original) {
    if (original.type->is_on_gpu()) room_.emplace(original.count, original.type->on_host());
  }

  const Buffer& buffer() const { return room_ ? room_->buffer() : original_; }

  void fill() const {
    if (room_) copy(original_, buffer());
  }
  void write_back() const {
    if (room_) copy(buffer(), original_);
  }

  // Only a range of the packed form.
  void fill(std::int64_t offset, std::int64_t length) const {
    if (room_) copy_by_gpu(original_, buffer(), offset, length);
  }
  void write_back(std::int64_t offset, std::int64_t length) const {
    if (room_) copy_by_gpu(buffer(), original_, offset, length);
  }

 private:
  Buffer original_;
  std::optional<Scratch> room_;
};

}  // namespace tagline::coll

#include "runtime/io/portions.hpp"

#include <algorithm>

namespace tagline::io {

// As many elements from the start of a range on as fit into so many bytes of the file.
Elements Portions::whole_elements(Elements start, std::int64_t file_bytes) const {
  Elements range{.first = start.first, .packed_offset = start.packed_offset};
  walk_elements(
      *data_.type, range.packed_offset, std::min(data_.bytes() - range.packed_offset, largest),
      [&](const Datatype& basic, std::int64_t count) {
        const std::int64_t size = representation_.size_of_basic(basic);
        const std::int64_t taken = std::min(count, (file_bytes - range.file_bytes) / size);
        range.count += taken;
        range.packed_bytes += taken * basic.size();
        range.file_bytes += taken * size;
        return taken == count;
      });
  return range;
}

Buffer Portions::next() {
  if (!representation_.converts()) {
    current_.packed_bytes = current_.file_bytes = data_.bytes();
    return data_;
  }
  file_offset_ += current_.file_bytes;
  current_ = whole_elements(
      {.first = current_.first + current_.count, .packed_offset = next_packed_offset()}, largest);
  converted_.resize(current_.file_bytes);
  if (direction_ == Direction::write) representation_.encode(data_, current_, converted_.data());
  return byte_buffer(converted_.data(), current_.file_bytes);
}

void Portions::moved(std::int64_t bytes) {
  has_ended_ = bytes < current_.file_bytes;
  if (!representation_.converts()) {
    moved_bytes_ = bytes;
    return;
  }
  const Elements whole = has_ended_ ? whole_elements(current_, bytes) : current_;
  if (direction_ == Direction::read && whole.count > 0) {
    representation_.decode(data_, whole, converted_.data());
  }
  moved_bytes_ += whole.packed_bytes;
}

}  // namespace tagline::io

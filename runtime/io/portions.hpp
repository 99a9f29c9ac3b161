// A buffer as the bytes that it has in the file. Unconverted, it is one portion. Otherwise it is
// converted a portion at a time, in bounded memory.
#pragma once

#include <vector>

#include "runtime/io/posix_file.hpp"
#include "runtime/io/representation.hpp"

namespace tagline::io {

class Portions {
 public:
  // The most bytes of a converted portion, and so of one basic element in the file.
  static constexpr std::int64_t largest = 4 << 20;

  Portions(const Buffer& data, const Representation& representation, Direction direction)
      : data_(data), representation_(representation), direction_(direction) {}

  bool has_more() const { return !has_ended_ && next_packed_offset() < data_.bytes(); }
  // The next portion: its bytes to write, or room to read them into.
  Buffer next();
  // Where that portion starts among all the bytes.
  std::int64_t file_offset() const { return file_offset_; }
  // So many of its bytes were moved. Too few mean that the file has ended.
  void moved(std::int64_t bytes);

  // What a status reports: the bytes in memory of the elements that were moved.
  std::int64_t moved_bytes() const { return moved_bytes_; }

 private:
  std::int64_t next_packed_offset() const { return current_.packed_offset + current_.packed_bytes; }
  Elements whole_elements(Elements start, std::int64_t file_bytes) const;

  Buffer data_;
  const Representation& representation_;
  Direction direction_;
  Elements current_;
  std::vector<std::byte> converted_;
  std::int64_t file_offset_ = 0;
  std::int64_t moved_bytes_ = 0;
  bool has_ended_ = false;
};

}  // namespace tagline::io

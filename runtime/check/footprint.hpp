// The memory that one side of an operation covers.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/datatype/buffer.hpp"

namespace tagline::check {

struct Span {
  bool is_empty() const { return start >= end; }
  bool overlaps(Span other) const { return start < other.end && other.start < end; }
  bool holds(Span other) const { return start <= other.start && other.end <= end; }

  std::uintptr_t start = 0;
  std::uintptr_t end = 0;
};

// From a buffer's lowest byte to its highest. Empty for a custom type.
Span span_of(const Buffer& buffer);

// It does not own the types.
class Footprint {
 public:
  // A footprint with more runs than this is known by its first ones.
  static constexpr std::size_t most_runs = 4096;

  void add(const Buffer& buffer);

  bool is_empty() const { return span_.is_empty(); }
  Span span() const { return span_; }
  std::span<const Buffer> buffers() const;
  // In ascending order.
  std::span<const Span> runs() const;
  bool overlaps(const Footprint& other) const;
  bool overlaps_itself() const;
  // Of the bytes that lie there now.
  std::uint64_t checksum() const;
  // Any of it. The kernel does not know of such memory.
  bool is_on_gpu() const;

 private:
  Span span_;
  Buffer first_{};
  std::vector<Buffer> several_;  // With the first.
  mutable std::vector<Span> runs_;
};

}  // namespace tagline::check

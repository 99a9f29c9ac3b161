// Buffers in a GPU's memory, which only its driver may copy.
#pragma once

#include "runtime/datatype/mover.hpp"
#include "runtime/datatype/stream.hpp"
#include "runtime/gpu/detection.hpp"

namespace tagline {

// The type, or its twin if any of the data lies on a GPU. There must be a driver.
[[gnu::noinline]] const Datatype& type_at(const void* base, std::int64_t count,
                                          const Datatype& type);

// For any memory that the program names. It may let other threads into MPI.
[[gnu::always_inline]] inline Buffer located(Buffer buffer) {
  if (gpu::has_driver()) buffer.type = &type_at(buffer.base, buffer.count, *buffer.type);
  return buffer;
}

// For a buffer that has the host's type.
inline bool lies_on_gpu(const Buffer& buffer) { return located(buffer).type->is_on_gpu(); }

// The rest serve pack(), unpack(), copy() and Stream::open(). A twin may also describe host memory,
// for which the next two give false and null.
bool moved_by_gpu(Packing packing, const Buffer& buffer, std::int64_t offset, const void* packed,
                  std::int64_t length) noexcept;
Ref<Stream> open_gpu_stream(const Buffer& buffer);

// A range of the packed form, between buffers in any memory.
void copy_by_gpu(const Buffer& from, const Buffer& to, std::int64_t offset, std::int64_t length);

}  // namespace tagline

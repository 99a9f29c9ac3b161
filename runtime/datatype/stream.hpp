// A buffer that UCX must not touch itself, as the sequence of bytes that the transport moves in
// pieces. Mostly that is because it is not contiguous.
#pragma once

#include <cstdint>

#include "runtime/base/object.hpp"
#include "runtime/base/pool.hpp"
#include "runtime/datatype/buffer.hpp"

namespace tagline {

class SharedWriter;

// Pieces may come in any order, and the last one read may be read again. A stream keeps its type
// alive.
class Stream : public Object, public Pooled {
 public:
  // With a writer, read() takes its `out` to be shared memory.
  static Ref<Stream> open(const Buffer& buffer, SharedWriter* writer = nullptr);

  virtual std::int64_t size() const = 0;
  // Null unless the bytes lie in one run.
  virtual void* contiguous_start() const { return nullptr; }
  // The same for a GPU's memory, which the processor must not touch.
  virtual void* start_on_gpu() const { return nullptr; }
  // Returns the bytes produced: at least one before the end, but maybe fewer than there is room
  // for.
  virtual std::int64_t read(std::int64_t offset, void* out, std::int64_t room) noexcept = 0;
  // Whether a callback packs any of it. If not, read() always fills its room.
  virtual bool has_pieces() const { return false; }
  // Whether the last read, which ended at `offset`, stopped inside a piece that a callback packed.
  virtual bool splits_piece_at(std::int64_t /*offset*/) const { return false; }
  // Drops whatever lies beyond size().
  virtual void write(std::int64_t offset, const void* in, std::int64_t length) noexcept = 0;
  // Returns once what has been written is in the buffer.
  virtual void flush() noexcept {}
  // Called once after the transfer, outside UCX. It throws the Error that a callback caused.
  // Without it, the destructor cleans up.
  virtual void finish() {}
};

}  // namespace tagline

#include "runtime/datatype/gpu_buffer.hpp"

#include <cstring>
#include <memory>

#include "runtime/base/error.hpp"
#include "runtime/gpu/failure.hpp"
#include "runtime/gpu/staging.hpp"

namespace tagline {
namespace {

using gpu::Staging;

bool is_one_run(const Buffer& buffer) {
  const TypeMap& map = buffer.type->map();
  return map.placed.layout->kind == Layout::Kind::run &&
         (buffer.count <= 1 || map.extent == map.size);
}

// A type may join variables in several kinds of memory. The driver copies from all of them.
gpu::Location locate(const Buffer& buffer) {
  if (buffer.bytes() == 0) return {};
  const gpu::Location first = gpu::driver->locate(buffer.start());
  if (first || is_one_run(buffer)) return first;
  const TypeMap& map = buffer.type->map();
  const Layout& layout = *map.placed.layout;
  for (std::size_t i = 0; !buffer.base && i < layout.entries.size(); ++i) {
    const std::int64_t address = map.placed.displacement + layout.entries[i].displacement;
    if (const gpu::Location part = gpu::driver->locate(displaced(nullptr, address))) return part;
  }
  return gpu::driver->locate(
      displaced(buffer.slice(buffer.count - 1, 1).start(), map.true_extent - 1));
}

struct DriverCopier {
  static constexpr std::int64_t batch_bytes = 64 << 20;

  void run(std::byte* memory, std::byte* packed, std::int64_t length) const {
    packing == Packing::pack ? queue->start(packed, memory, length)
                             : queue->start(memory, packed, length);
  }

  void column(std::byte* memory, std::int64_t stride, std::byte* packed, std::int64_t packed_stride,
              std::int64_t length, std::int64_t count) const {
    if (stride == length && packed_stride == length) return run(memory, packed, length * count);
    if (count == 1 || stride < length) {
      for (std::int64_t i = 0; i < count; ++i)
        run(memory + i * stride, packed + i * packed_stride, length);
    } else if (packing == Packing::pack) {
      queue->start({packed, packed_stride, memory, stride, length, count});
    } else {
      queue->start({memory, stride, packed, packed_stride, length, count});
    }
  }

  gpu::Queue* queue;
  Packing packing;
};

// The driver copies one slot while the processor works on another.
class Pipeline {
 public:
  // Nothing is read ahead beyond `end`.
  Pipeline(const Buffer& buffer, gpu::Queue& queue, std::int64_t end)
      : buffer_(buffer), staging_(Staging::of(queue)), end_(end) {}

  void read(std::int64_t offset, std::byte* out, std::int64_t length) {
    for (const std::int64_t end = offset + length; offset < end;) {
      Staging::Slot& slot = fetch(offset);
      if (slot.contents.end < end_) fetch(slot.contents.end);
      staging_.wait_for(slot);
      const std::int64_t taken = std::min(end, slot.contents.end) - offset;
      std::memcpy(out, slot.memory + (offset - slot.contents.begin), taken);
      out += taken;
      offset += taken;
    }
  }

  // The device has the data only after flush().
  void write(std::int64_t offset, const std::byte* in, std::int64_t length) {
    for (std::int64_t done = 0; done < length; done += Staging::slot_bytes) {
      const std::int64_t taken = std::min(Staging::slot_bytes, length - done);
      last_written_ = &staging_.take();
      std::memcpy(last_written_->memory, in + done, taken);
      start(Packing::unpack, *last_written_, offset + done, taken);
    }
  }

  void flush() {
    if (last_written_) staging_.wait_for(*std::exchange(last_written_, nullptr));
  }

 private:
  Staging::Slot& fetch(std::int64_t offset) {
    if (Staging::Slot* found = staging_.find(number_, offset)) return *found;
    Staging::Slot& slot = staging_.take();
    const std::int64_t length = std::min(Staging::slot_bytes, end_ - offset);
    start(Packing::pack, slot, offset, length);
    slot.contents = {number_, offset, offset + length};
    return slot;
  }

  // If one copy is refused, the earlier ones still use the slot.
  void start(Packing packing, Staging::Slot& slot, std::int64_t offset, std::int64_t length) {
    try {
      Mover(DriverCopier{&staging_.queue(), packing}, slot.memory).move(buffer_, offset, length);
    } catch (...) {
      staging_.occupy(slot);
      staging_.wait_for(slot);
      throw;
    }
    staging_.occupy(slot);
  }

  static inline std::uint64_t made = 0;

  Buffer buffer_;
  Staging& staging_;
  std::int64_t end_;
  std::uint64_t number_ = ++made;
  Staging::Slot* last_written_ = nullptr;
};

// After an error it gives zeros and drops what comes, so that the peer does not wait for ever.
class GpuStream final : public Stream {
 public:
  GpuStream(const Buffer& buffer, gpu::Location location)
      : buffer_(buffer),
        type_(buffer.type),
        is_managed_(location.is_managed),
        pipeline_(buffer, *location.queue, buffer.bytes()) {}
  ~GpuStream() override {
    flush();
    if (failure_) gpu::keep_failure(failure_);
  }

  std::int64_t size() const override { return buffer_.bytes(); }
  void* start_on_gpu() const override {
    return is_one_run(buffer_) && !is_managed_ ? buffer_.start() : nullptr;
  }

  std::int64_t read(std::int64_t offset, void* out, std::int64_t room) noexcept override {
    const std::int64_t length = std::min(room, size() - offset);
    attempt([&] { pipeline_.read(offset, static_cast<std::byte*>(out), length); });
    if (failure_) std::memset(out, 0, length);
    return length;
  }

  void write(std::int64_t offset, const void* in, std::int64_t length) noexcept override {
    attempt([&] {
      pipeline_.write(offset, static_cast<const std::byte*>(in), std::min(length, size() - offset));
    });
  }

  void flush() noexcept override {
    attempt([&] { pipeline_.flush(); });
  }

  void finish() override {
    flush();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void attempt(const auto& copying) noexcept try {
    if (!failure_) copying();
  } catch (...) {
    failure_ = std::current_exception();
  }

  Buffer buffer_;
  Ref<const Datatype> type_;
  bool is_managed_;
  Pipeline pipeline_;
  std::exception_ptr failure_;
};

// False, with nothing done, unless both are one run on one device.
bool copied_within_gpu(const Buffer& from, const Buffer& to, std::int64_t offset,
                       std::int64_t length) noexcept try {
  if (!is_one_run(from) || !is_one_run(to)) return false;
  gpu::Queue* queue = locate(from).queue;
  if (!queue || queue != locate(to).queue) return false;
  if (from.start() == to.start()) return true;
  Staging& staging = Staging::of(*queue);
  Staging::Slot& slot = staging.take();
  queue->start(to.start() + offset, from.start() + offset, length);
  staging.occupy(slot);
  staging.wait_for(slot);
  return true;
} catch (...) {
  gpu::keep_failure(std::current_exception());
  return true;
}

}  // namespace

const Datatype& type_at(const void* base, std::int64_t count, const Datatype& type) {
  return locate({const_cast<void*>(base), count, &type}) ? type.on_gpu() : type;
}

bool moved_by_gpu(Packing packing, const Buffer& buffer, std::int64_t offset, const void* packed,
                  std::int64_t length) noexcept try {
  const gpu::Location location = locate(buffer);
  if (!location) return false;
  Pipeline pipeline(buffer, *location.queue, offset + length);
  if (packing == Packing::pack) {
    pipeline.read(offset, displaced(packed, 0), length);
  } else {
    pipeline.write(offset, displaced(packed, 0), length);
    pipeline.flush();
  }
  return true;
} catch (...) {
  gpu::keep_failure(std::current_exception());
  if (packing == Packing::pack) std::memset(displaced(packed, 0), 0, length);
  return true;
}

// An error must not keep a message of a collective or a window from being sent or received. The
// plain stream then meets it again, and keeps it.
Ref<Stream> open_gpu_stream(const Buffer& buffer) try {
  const gpu::Location location = locate(buffer);
  return location ? make<GpuStream>(buffer, location) : nullptr;
} catch (const Error&) {
  return nullptr;
}

void copy_by_gpu(const Buffer& from, const Buffer& to, std::int64_t offset, std::int64_t length) {
  if (length == 0 || copied_within_gpu(from, to, offset, length)) return;
  const std::int64_t most = std::min(length, 8 * Staging::slot_bytes);
  const auto piece = std::make_unique_for_overwrite<std::byte[]>(most);
  for (std::int64_t done = 0; done < length; done += most) {
    pack(from, offset + done, piece.get(), std::min(most, length - done));
    unpack(to, offset + done, piece.get(), std::min(most, length - done));
  }
}

}  // namespace tagline

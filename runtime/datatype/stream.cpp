#include "runtime/datatype/stream.hpp"

#include <algorithm>

#include "runtime/datatype/custom.hpp"
#include "runtime/datatype/gpu_buffer.hpp"
#include "runtime/datatype/shared_writer.hpp"

namespace tagline {
namespace {

class LayoutStream final : public Stream {
 public:
  LayoutStream(const Buffer& buffer, SharedWriter* writer)
      : buffer_(buffer), type_(buffer.type), writer_(writer) {}

  std::int64_t size() const override { return buffer_.bytes(); }
  void* contiguous_start() const override {
    return buffer_.is_contiguous() ? buffer_.start() : nullptr;
  }

  std::int64_t read(std::int64_t offset, void* out, std::int64_t room) noexcept override {
    const std::int64_t length = std::min(room, size() - offset);
    pack_through(writer_, buffer_, offset, out, length);
    return length;
  }

  void write(std::int64_t offset, const void* in, std::int64_t length) noexcept override {
    unpack(buffer_, offset, in, std::min(length, size() - offset));
  }

 private:
  Buffer buffer_;
  Ref<const Datatype> type_;
  SharedWriter* writer_;
};

}  // namespace

Ref<Stream> Stream::open(const Buffer& buffer, SharedWriter* writer) {
  if (buffer.type->is_custom()) return open_custom_stream(buffer, writer);
  if (!buffer.type->is_on_gpu()) return make<LayoutStream>(buffer, writer);
  if (Ref<Stream> staged = open_gpu_stream(buffer)) return staged;
  return make<LayoutStream>(buffer, nullptr);
}

}  // namespace tagline

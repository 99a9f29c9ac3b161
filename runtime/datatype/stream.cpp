#include "runtime/datatype/stream.hpp"

#include <algorithm>

#include "runtime/datatype/custom.hpp"
#include "runtime/datatype/segment_packing.hpp"

namespace tagline {
namespace {

class LayoutStream final : public Stream {
 public:
  explicit LayoutStream(const Buffer& buffer) : buffer_(buffer), type_(buffer.type) {}

  std::int64_t size() const override { return buffer_.bytes(); }

  std::int64_t read(std::int64_t offset, void* out, std::int64_t room) noexcept override {
    const std::int64_t length = std::min(room, size() - offset);
    pack_segment(buffer_, offset, out, length);
    return length;
  }

  void write(std::int64_t offset, const void* in, std::int64_t length) noexcept override {
    unpack(buffer_, offset, in, std::min(length, size() - offset));
  }

 private:
  Buffer buffer_;
  Ref<const Datatype> type_;
};

Ref<Stream> open(const Buffer& buffer) {
  if (buffer.type->is_custom()) return open_custom_stream(buffer);
  return make<LayoutStream>(buffer);
}

}  // namespace

Ref<Stream> open_for_sending(const Buffer& buffer) { return open(buffer); }

Ref<Stream> open_for_receiving(const Buffer& buffer) { return open(buffer); }

}  // namespace tagline

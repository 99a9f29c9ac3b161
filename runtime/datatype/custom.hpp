// Custom datatypes: objects that callbacks serialise. A message is the packed part, followed by
// the regions in order.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/datatype/stream.hpp"

namespace tagline {

// The program's callbacks. Each of these throws the Error that its callback reports.
class Serializer : public Object {
 public:
  // The buffer of one operation, with the state that the program made for it.
  struct Subject {
    void* base;
    std::int64_t count;
    void* state = nullptr;
  };

  virtual void* make_state(const Subject& /*subject*/) const { return nullptr; }
  virtual void free_state(void* /*state*/) const {}
  virtual std::int64_t packed_size(const Subject& subject) const = 0;
  // Returns the bytes written, which may be fewer than `room`.
  virtual std::int64_t pack(const Subject& subject, std::int64_t offset, void* out,
                            std::int64_t room) const = 0;
  virtual void unpack(const Subject& /*subject*/, std::int64_t /*offset*/, const void* /*in*/,
                      std::int64_t /*length*/) const {}
  virtual std::vector<Buffer> regions(const Subject& /*subject*/) const { return {}; }
  // Whether pack and unpack must see each byte once, at rising offsets.
  virtual bool needs_order() const { return false; }
};

// It does not throw: if a callback fails now, the stream is empty and its finish() throws. So the
// operation still takes place, and the peer does not wait for ever.
Ref<Stream> open_custom_stream(const Buffer& buffer, SharedWriter* writer);
// While it is true, driving the transport may call the program back.
bool has_open_custom_streams();

}  // namespace tagline

#include "runtime/datatype/buffer.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/base/error.hpp"
#include "runtime/datatype/cached_copy.hpp"
#include "runtime/datatype/gpu_buffer.hpp"
#include "runtime/datatype/mover.hpp"
#include "runtime/datatype/strided_copy.hpp"

namespace tagline {
namespace {

template <Packing packing>
struct ProcessorCopier {
  // Its cache lines stay in the first-level cache from member to member.
  static constexpr std::int64_t batch_bytes = 4096;

  static void column(std::byte* memory, std::int64_t stride, std::byte* packed,
                     std::int64_t packed_stride, std::int64_t length, std::int64_t count) {
    if constexpr (packing == Packing::pack) {
      copy_strided(packed, packed_stride, memory, stride, length, count);
    } else {
      copy_strided(memory, stride, packed, packed_stride, length, count);
    }
  }

  [[gnu::always_inline]] static void run(std::byte* memory, std::byte* packed,
                                         std::int64_t length) {
    if constexpr (packing == Packing::pack) {
      copy_run(packed, memory, length);
    } else {
      copy_run(memory, packed, length);
    }
  }
};

template <Packing packing>
void move_range(const Buffer& buffer, std::int64_t offset, const void* packed,
                std::int64_t length) {
  if (rarely(buffer.type->is_on_gpu()) && moved_by_gpu(packing, buffer, offset, packed, length))
    return;
  Mover(ProcessorCopier<packing>(), packed).move(buffer, offset, length);
}

}  // namespace

void pack(const Buffer& from, std::int64_t offset, void* out, std::int64_t length) noexcept {
  if (length <= 0) return;
  if (!from.is_contiguous()) return move_range<Packing::pack>(from, offset, out, length);
  std::memmove(out, from.start() + offset, static_cast<std::size_t>(length));
}

void unpack(const Buffer& to, std::int64_t offset, const void* in, std::int64_t length) noexcept {
  if (length <= 0) return;
  if (!to.is_contiguous()) return move_range<Packing::unpack>(to, offset, in, length);
  copy_cached(to.start() + offset, in, length);
}

void copy(const Buffer& from, const Buffer& to) {
  const std::int64_t bytes = from.bytes();
  if (bytes > to.bytes()) {
    fail(ErrorClass::truncate, bytes, " bytes do not fit into a buffer of ", to.bytes());
  }
  if (from.is_contiguous()) return unpack(to, 0, from.start(), bytes);
  if (to.is_contiguous()) return pack(from, 0, to.start(), bytes);
  if (rarely(from.type->is_on_gpu() || to.type->is_on_gpu()))
    return copy_by_gpu(from, to, 0, bytes);
  alignas(64) std::byte piece[8192];
  for (std::int64_t offset = 0; offset < bytes; offset += std::ssize(piece)) {
    const std::int64_t length = std::min(std::ssize(piece), bytes - offset);
    pack(from, offset, piece, length);
    unpack(to, offset, piece, length);
  }
}

}  // namespace tagline

#include "runtime/datatype/buffer.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/base/error.hpp"
#include "runtime/datatype/cached_copy.hpp"
#include "runtime/datatype/strided_copy.hpp"

namespace tagline {
namespace {

using Kind = Layout::Kind;

// An array of structures is copied one member at a time, which keeps each inner loop to one length.
// It goes in batches whose cache lines stay in the first-level cache from member to member.
constexpr std::size_t most_members = 16;
constexpr std::int64_t batch_bytes = 4096;
constexpr std::int64_t smallest_batch = 8;

enum class Direction : bool { pack, unpack };

// Walks a layout, and moves bytes between it and the packed form, where it keeps its place.
template <Direction direction>
class Mover {
 public:
  explicit Mover(const void* packed) : packed_(displaced(packed, 0)) {}

  // A range of the packed form of `inner` repeated every `stride` bytes. The length is positive.
  void range_of_loop(const Layout& inner, std::int64_t stride, std::byte* memory,
                     std::int64_t offset, std::int64_t length) {
    memory += offset / inner.size * stride;
    if (const std::int64_t skipped = offset % inner.size) {
      const std::int64_t head = std::min(length, inner.size - skipped);
      range(inner, memory, skipped, head);
      memory += stride;
      length -= head;
    }
    const std::int64_t count = length / inner.size;
    if (count > 0) loop(inner, count, stride, memory);
    if (const std::int64_t tail = length % inner.size)
      range(inner, memory + count * stride, 0, tail);
  }

 private:
  void range(const Layout& layout, std::byte* memory, std::int64_t offset, std::int64_t length) {
    if (layout.kind == Kind::run) return run(memory + offset, length);
    if (layout.kind == Kind::strided) {
      return range_of_loop(*layout.inner, layout.stride, memory, offset, length);
    }
    const std::int64_t end = offset + length;
    const std::size_t first = layout.entry_at(offset);
    const std::size_t last = layout.entry_at(end - 1);
    range_of_entry(layout, first, memory, offset, std::min(end, layout.entries[first].end));
    if (last == first) return;
    entries(layout, first + 1, last, memory);
    range_of_entry(layout, last, memory, layout.start_of(last), end);
  }

  void range_of_entry(const Layout& list, std::size_t entry, std::byte* memory, std::int64_t from,
                      std::int64_t to) {
    memory += list.entries[entry].displacement;
    const std::int64_t offset = from - list.start_of(entry);
    if (const Layout* part = list.part(entry)) return range(*part, memory, offset, to - from);
    run(memory + offset, to - from);
  }

  // Whole entries, from `first` up to but not including `last`.
  void entries(const Layout& list, std::size_t first, std::size_t last, std::byte* memory) {
    const Layout::Entry* entries = list.entries.data();
    std::int64_t start = list.start_of(first);
    if (list.kind == Kind::runs) {
      Mover local = *this;  // Stays in a register, where the copies cannot alias it.
      for (std::size_t i = first; i < last; ++i) {
        const auto [displacement, end] = entries[i];
        local.run(memory + displacement, end - std::exchange(start, end));
      }
      *this = local;
      return;
    }
    for (std::size_t i = first; i < last; start = entries[i++].end) {
      if (const Layout* part = list.part(i)) {
        whole(*part, memory + entries[i].displacement);
      } else {
        run(memory + entries[i].displacement, entries[i].end - start);
      }
    }
  }

  // Any layout but a run.
  void whole(const Layout& layout, std::byte* memory) {
    if (layout.kind == Kind::strided) {
      return loop(*layout.inner, layout.count, layout.stride, memory);
    }
    entries(layout, 0, layout.entries.size(), memory);
  }

  void loop(const Layout& inner, std::int64_t count, std::int64_t stride, std::byte* memory) {
    if (inner.kind == Kind::run) {
      column(memory, stride, packed_, inner.size, inner.size, count);
      packed_ += count * inner.size;
    } else if (count >= smallest_batch && is_small_structure(inner)) {
      structures(inner, count, stride, memory);
    } else {
      for (std::int64_t i = 0; i < count; ++i) whole(inner, memory + i * stride);
    }
  }

  static bool is_small_structure(const Layout& layout) {
    if (layout.size > batch_bytes / smallest_batch) return false;
    if (layout.kind == Kind::runs) return layout.entries.size() <= most_members;
    return layout.kind == Kind::strided && layout.inner->kind == Kind::run && layout.count <= 4;
  }

  void structures(const Layout& inner, std::int64_t count, std::int64_t stride, std::byte* memory) {
    const std::int64_t batch = std::max(smallest_batch, batch_bytes / std::max(inner.size, stride));
    for (std::int64_t done = 0; done < count; done += batch) {
      const std::int64_t now = std::min(batch, count - done);
      std::byte* first = memory + done * stride;
      for (std::size_t i = 0; i < inner.entries.size(); ++i) {
        const std::int64_t start = inner.start_of(i);
        column(first + inner.entries[i].displacement, stride, packed_ + start, inner.size,
               inner.entries[i].end - start, now);
      }
      for (std::int64_t i = 0; i < inner.count; ++i) {
        const std::int64_t length = inner.inner->size;
        column(first + i * inner.stride, stride, packed_ + i * length, inner.size, length, now);
      }
      packed_ += now * inner.size;
    }
  }

  static void column(std::byte* memory, std::int64_t stride, std::byte* packed,
                     std::int64_t packed_stride, std::int64_t length, std::int64_t count) {
    if constexpr (direction == Direction::pack) {
      copy_strided(packed, packed_stride, memory, stride, length, count);
    } else {
      copy_strided(memory, stride, packed, packed_stride, length, count);
    }
  }

  [[gnu::always_inline]] void run(std::byte* memory, std::int64_t length) {
    if constexpr (direction == Direction::pack) {
      copy_run(packed_, memory, length);
    } else {
      copy_run(memory, packed_, length);
    }
    packed_ += length;
  }

  std::byte* packed_;
};

template <Direction direction>
void move_range(const Buffer& buffer, std::int64_t offset, const void* packed,
                std::int64_t length) {
  const PlacedLayout& placed = buffer.type->map().placed;
  Mover<direction>(packed).range_of_loop(*placed.layout, buffer.type->extent(),
                                         displaced(buffer.base, placed.displacement), offset,
                                         length);
}

}  // namespace

void pack(const Buffer& from, std::int64_t offset, void* out, std::int64_t length) noexcept {
  if (length <= 0) return;
  if (!from.is_contiguous()) return move_range<Direction::pack>(from, offset, out, length);
  std::memmove(out, from.start() + offset, static_cast<std::size_t>(length));
}

void unpack(const Buffer& to, std::int64_t offset, const void* in, std::int64_t length) noexcept {
  if (length <= 0) return;
  if (!to.is_contiguous()) return move_range<Direction::unpack>(to, offset, in, length);
  copy_cached(to.start() + offset, in, length);
}

void copy(const Buffer& from, const Buffer& to) {
  const std::int64_t bytes = from.bytes();
  if (bytes > to.bytes()) {
    fail(ErrorClass::truncate, bytes, " bytes do not fit into a buffer of ", to.bytes());
  }
  if (from.is_contiguous()) return unpack(to, 0, from.start(), bytes);
  if (to.is_contiguous()) return pack(from, 0, to.start(), bytes);
  alignas(64) std::byte piece[8192];
  for (std::int64_t offset = 0; offset < bytes; offset += std::ssize(piece)) {
    const std::int64_t length = std::min(std::ssize(piece), bytes - offset);
    pack(from, offset, piece, length);
    unpack(to, offset, piece, length);
  }
}

}  // namespace tagline

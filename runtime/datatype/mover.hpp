// Walks a layout, and has a Copier move bytes between it and the packed form, where it keeps its
// place. A Copier has:
//   run(memory, packed, length)
//   column(memory, stride, packed, packed_stride, length, count)
//   batch_bytes, the most of an array of structures that it should pass over for each member
#pragma once

#include <algorithm>
#include <utility>

#include "runtime/datatype/buffer.hpp"

namespace tagline {

enum class Packing : bool { pack, unpack };

template <class Copier>
class Mover {
 public:
  Mover(Copier copier, const void* packed) : copier_(copier), packed_(displaced(packed, 0)) {}

  // The length is positive.
  void move(const Buffer& buffer, std::int64_t offset, std::int64_t length) {
    const PlacedLayout& placed = buffer.type->map().placed;
    range_of_loop(*placed.layout, buffer.type->extent(),
                  displaced(buffer.base, placed.displacement), offset, length);
  }

 private:
  using Kind = Layout::Kind;

  // An array of structures is copied one member at a time, which keeps each inner loop to one
  // length.
  static constexpr std::size_t most_members = 16;
  static constexpr std::int64_t batch_bytes = Copier::batch_bytes;
  static constexpr std::int64_t smallest_batch = 8;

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
      copier_.column(memory, stride, packed_, inner.size, inner.size, count);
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
        copier_.column(first + inner.entries[i].displacement, stride, packed_ + start, inner.size,
                       inner.entries[i].end - start, now);
      }
      for (std::int64_t i = 0; i < inner.count; ++i) {
        const std::int64_t length = inner.inner->size;
        copier_.column(first + i * inner.stride, stride, packed_ + i * length, inner.size, length,
                       now);
      }
      packed_ += now * inner.size;
    }
  }

  [[gnu::always_inline]] void run(std::byte* memory, std::int64_t length) {
    copier_.run(memory, packed_, length);
    packed_ += length;
  }

  [[no_unique_address]] Copier copier_;
  std::byte* packed_;
};

}  // namespace tagline

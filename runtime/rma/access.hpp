// The communication calls (MPI 5.0, 12.3). Each gives a request for the time during which it still
// needs the program's buffers, or null if that is over. The request may be dropped.
#pragma once

#include "runtime/gpu/detection.hpp"
#include "runtime/rma/window.hpp"

namespace tagline::rma {

// `count` elements, `displacement` units into the segment of `rank`, which may be null_process.
struct Place {
  int rank;
  std::int64_t displacement;
  std::int64_t count;
  const Datatype* type;
};

// For the operand of MPI_NO_OP, and for a result that is not wanted.
inline constexpr Buffer no_buffer{nullptr, 0, nullptr};

Ref<Request> put(Window& window, const Buffer& data, const Place& place);
Ref<Request> get(Window& window, const Buffer& room, const Place& place);
Ref<Request> accumulate(Window& window, PredefinedOp op, const Buffer& data, const Buffer& result,
                        const Place& place);

// The rest take one element of a predefined type.
void compare_and_swap(Window& window, const Buffer& replacement, const Buffer& expected,
                      const Buffer& result, const Place& place);

// The short way, for a word that this process can reach, in an epoch that covers its rank. False,
// with nothing done, for all else, errors too. All memory must be the host's.
[[gnu::always_inline]] inline bool try_fetch_and_op(const Window& window, PredefinedOp op,
                                                    const void* operand, void* result,
                                                    Place place) {
  const Datatype& type = *place.type;
  const Segment& segment = window.segment(place.rank);
  std::int64_t offset = 0;
  return usually(segment.is_direct()) && usually(type.is_single_run()) &&
         !__builtin_mul_overflow(place.displacement, segment.unit, &offset) &&
         usually(offset >= 0) && usually(offset <= segment.atomic_size - type.size()) &&
         Update::if_known(op, type.which())
             .try_word(window.memory().accumulate_lock_of(segment), segment.base + offset, operand,
                       result);
}

[[gnu::always_inline]] inline void fetch_and_op(Window& window, PredefinedOp op,
                                                const Buffer& operand, const Buffer& result,
                                                Place place) {
  if (place.rank == null_process) return;
  window.admit_access(place.rank);
  if (!gpu::driver && try_fetch_and_op(window, op, operand.base, result.base, place)) return;
  accumulate(window, op, operand, result, {place.rank, place.displacement, 1, place.type});
}

}  // namespace tagline::rma

#include "runtime/rma/access.hpp"

#include <algorithm>
#include <vector>

#include "runtime/datatype/runs.hpp"
#include "runtime/rma/remote_words.hpp"

namespace tagline::rma {
namespace {

std::int64_t length_of(const Place& place) { return place.count * place.type->size(); }

[[noreturn, gnu::cold]] void refuse_range(const Place& place, const Segment& segment, Reach reach) {
  const auto clamped = [](__int128_t offset) {
    return static_cast<std::int64_t>(std::clamp<__int128_t>(offset, INT64_MIN, INT64_MAX));
  };
  fail(ErrorClass::rma_range, "displacement ", place.displacement, " reaches bytes ",
       clamped(reach.first), " to ", clamped(reach.end - 1), " of rank ", place.rank,
       "'s window, which has ", segment.size, " bytes");
}

void require_attached(const Window& window, int rank, Buffer target) {
  if (const auto gap = window.find_unattached(target, 0, target.bytes()))
    throw unattached(rank, *gap);
}

// The checked target of an access: real memory if the segment is direct, and otherwise a Remote.
[[gnu::always_inline]] inline Buffer locate(const Window& window, const Place& place) {
  const Segment& segment = window.segment(place.rank);
  const __int128_t offset = __int128_t{place.displacement} * segment.unit;
  const Buffer target{displaced(segment.base, static_cast<std::int64_t>(offset)), place.count,
                      segment.is_direct() ? &window.own_type(*place.type) : place.type};
  if (window.flavor() != Flavor::dynamic) [[likely]] {
    const Reach reach = reach_of(offset, place.count, *place.type);
    if (reach.first < 0 || reach.end > segment.size) refuse_range(place, segment, reach);
  } else if (segment.is_direct()) {
    require_attached(window, place.rank, target);
  }
  return target;
}

// False if there is nothing to move.
bool admit(Window& window, const Place& place, std::int64_t bytes) {
  if (place.rank == null_process) return false;
  window.admit_access(place.rank);
  window.expect_plain_stores();
  return bytes > 0;
}

void require_room(std::int64_t bytes, const char* from, std::int64_t room, const char* to) {
  if (bytes <= room) return;
  fail(ErrorClass::truncate, "the ", from, "'s ", bytes, " bytes do not fit the ", to, "'s ", room);
}

// Types that differ in name alone, such as MPI_LONG and MPI_INT64_T, pass.
void require_elements(const Buffer& buffer, const char* role, const Datatype& target_element) {
  if (!buffer.type || buffer.type == &target_element || buffer.bytes() == 0) return;
  const Datatype* element = buffer.type->element();
  const PredefinedTraits& wanted = traits_of(target_element.which());
  if (element) {
    const PredefinedTraits& given = traits_of(element->which());
    if (given.value == wanted.value && given.size() == wanted.size()) return;
  }
  fail(ErrorClass::type, "the ", role, " datatype is not made of ", wanted.name,
       ", as the target's is");
}

// Accumulates the packed bytes [first, end) in pieces, packing only what is not contiguous.
void update_directly(const AccumulateLock& lock, const Update& update, const Buffer& data,
                     const Buffer& result, const Buffer& target, std::int64_t first,
                     std::int64_t end) {
  alignas(64) std::byte packed_operand[Update::longest_piece];
  alignas(64) std::byte packed_old[Update::longest_piece];
  for (std::int64_t offset = first; offset < end; offset += update.piece_bytes()) {
    const std::int64_t length = std::min(update.piece_bytes(), end - offset);
    const std::byte* operand = packed_operand;
    if (update.has_operand() && data.is_contiguous()) {
      operand = data.start() + offset;
    } else if (update.has_operand()) {
      pack(data, offset, packed_operand, length);
    }
    std::byte* old = nullptr;
    if (result.type) old = result.is_contiguous() ? result.start() + offset : packed_old;
    update.apply(lock, target, offset, length, operand, old);
    if (old == packed_old) unpack(result, offset, old, length);
  }
}

const Update& fetch_for(const Buffer& target) {
  return Update::of(PredefinedOp::no_op, target.type->element()->which());
}

// This one's, or else the target's.
[[gnu::always_inline]] inline Ref<Request> accumulate_by_processor(Window& window, int rank,
                                                                   const Update& update,
                                                                   const Buffer& data,
                                                                   const Buffer& result,
                                                                   const Buffer& target) {
  const std::int64_t bytes = data.type ? data.bytes() : 0;
  const Segment& segment = window.segment(rank);
  if (!segment.is_direct())
    return window.route_to(rank).accumulate(update, data, result, target, bytes);
  const AccumulateLock lock = window.memory().accumulate_lock_of(segment);
  update_directly(lock, update, data, result, target, 0, bytes);
  if (result.type && target.bytes() > bytes) {
    update_directly(lock, fetch_for(target), no_buffer, result, target, bytes, target.bytes());
  }
  return nullptr;
}

std::int64_t offset_in(const Segment& segment, const void* address) {
  return reinterpret_cast<std::intptr_t>(address) - reinterpret_cast<std::intptr_t>(segment.base);
}

// False, with nothing done, if such elements do not take UCX's atomics.
[[gnu::noinline]] bool accumulate_by_words(Window& window, int rank, const Update& update,
                                           const Buffer& data, const Buffer& result,
                                           const Buffer& target) {
  const Ref<const Datatype> kept[] = {data.type, result.type, target.type};  // While it waits.
  const Datatype& element = *target.type->element();
  const auto words = RemoteWords::of(window, rank, element.size());
  if (!words) return false;
  const std::int64_t bytes = data.type ? data.bytes() : 0;
  std::vector<std::byte> operand(Update::longest_piece);
  std::vector<std::byte> old(Update::longest_piece);
  for (RunCursor runs(*target.type, 0, result.type ? target.bytes() : bytes); !runs.done();) {
    // What lies beyond the operand is only fetched.
    const std::int64_t done = runs.offset();
    const bool has_operand = done < bytes;
    const Update& step = has_operand ? update : fetch_for(target);
    const Run run =
        runs.next(std::min(update.piece_bytes(), has_operand ? bytes - done : INT64_MAX));
    if (has_operand) pack(data, done, operand.data(), run.length);
    std::byte* start = displaced(target.base, run.displacement);
    const std::int64_t offset = offset_in(window.segment(rank), start);
    if (words->is_aligned(offset)) {
      words->apply(step, offset, run.length, operand.data(), old.data());
    } else {
      const auto elements = [&](void* at) {
        return Buffer{at, run.length / element.size(), &element};
      };
      const Ref<Request> request = accumulate_by_processor(
          window, rank, step, has_operand ? elements(operand.data()) : no_buffer,
          elements(old.data()), elements(start));
      if (request) window.comm().progress().wait(*request, [&] { return !request->is_pending(); });
    }
    if (result.type) unpack(result, done, old.data(), run.length);
  }
  return true;
}

}  // namespace

Ref<Request> put(Window& window, const Buffer& data, const Place& place) {
  if (!admit(window, place, data.bytes())) return nullptr;
  require_room(data.bytes(), "origin", length_of(place), "target");
  const Buffer target = locate(window, place);
  if (!window.segment(place.rank).is_direct()) return window.route_to(place.rank).put(data, target);
  copy(data, target);
  return nullptr;
}

Ref<Request> get(Window& window, const Buffer& room, const Place& place) {
  if (!admit(window, place, length_of(place))) return nullptr;
  require_room(length_of(place), "target", room.bytes(), "origin");
  const Buffer target = locate(window, place);
  if (!window.segment(place.rank).is_direct()) return window.route_to(place.rank).get(room, target);
  copy(target, room);
  return nullptr;
}

Ref<Request> accumulate(Window& window, PredefinedOp op, const Buffer& data, const Buffer& result,
                        const Place& place) {
  const std::int64_t bytes = data.type ? data.bytes() : 0;
  const std::int64_t fetched = result.type ? length_of(place) : 0;
  if (!admit(window, place, std::max(bytes, fetched))) return nullptr;
  require_room(bytes, "origin", length_of(place), "target");
  if (result.type) require_room(fetched, "target", result.bytes(), "result");
  const Datatype* element = place.type->element();
  if (!element) fail(ErrorClass::type, "the target datatype is not made of one predefined type");
  require_elements(data, "origin", *element);
  require_elements(result, "result", *element);
  const Update& update = Update::of(op, element->which());

  const Buffer target = locate(window, place);
  if (rarely(window.memory().rdma() == Rdma::with_atomics) &&
      accumulate_by_words(window, place.rank, update, data, result, target)) {
    return nullptr;
  }
  return accumulate_by_processor(window, place.rank, update, data, result, target);
}

void compare_and_swap(Window& window, const Buffer& replacement, const Buffer& expected,
                      const Buffer& result, const Place& place) {
  const PredefinedTraits& traits = traits_of(place.type->which());
  if (traits.family != Family::integer && traits.family != Family::logical &&
      traits.family != Family::byte) {
    fail(ErrorClass::type, traits.name, " is not an integer, logical or byte type");
  }
  if (!admit(window, place, 1)) return;
  const Buffer target = locate(window, place);
  const Segment& segment = window.segment(place.rank);
  const auto words = rarely(window.memory().rdma() == Rdma::with_atomics)
                         ? RemoteWords::of(window, place.rank, target.bytes())
                         : std::nullopt;
  std::byte to[longest_swapped];
  std::byte from[longest_swapped];
  std::byte old[longest_swapped];
  pack(replacement, 0, to, target.bytes());
  pack(expected, 0, from, target.bytes());
  if (words && words->is_aligned(offset_in(segment, target.base))) {
    words->swap_if_equal(offset_in(segment, target.base), to, from, old);
  } else if (segment.is_direct()) {
    swap_if_equal(window.memory().accumulate_lock_of(segment), target, to, from, old);
  } else {
    return window.route_to(place.rank).swap_if_equal(to, from, result, target);
  }
  unpack(result, 0, old, target.bytes());
}

}  // namespace tagline::rma

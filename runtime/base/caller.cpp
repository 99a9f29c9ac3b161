#include "runtime/base/caller.hpp"

#include <unwind.h>

#include "runtime/base/hints.hpp"

// The linker's names for the start of this library and the end of its code.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[];
extern "C" [[gnu::visibility("hidden")]] const char __etext[];
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace tagline {
namespace {

// NOLINTBEGIN(performance-no-int-to-ptr): the unwinder gives addresses as numbers.

// Calls `visit(resume_at, stack_pointer)` for each frame, and gives the call site. It stops at the
// first foreign frame, since those beyond may have no unwinding tables.
template <class Visit>
const void* unwind_to_caller(Visit visit) {
  struct Walk {
    Visit& visit;
    const void* caller;
  } walk{visit, nullptr};
  const auto look_at = [](_Unwind_Context* frame, void* state) {
    const auto* resume_at = reinterpret_cast<const char*>(_Unwind_GetIP(frame));
    if (!resume_at) return _URC_END_OF_STACK;
    static_cast<Walk*>(state)->visit(_Unwind_GetIP(frame), _Unwind_GetCFA(frame));
    if (is_library_code(resume_at)) return _URC_NO_REASON;
    static_cast<Walk*>(state)->caller = resume_at - 1;
    return _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(look_at, &walk);
  return walk.caller;
}

#ifdef __x86_64__

// The unwinder takes a microsecond. But the library's frames have fixed sizes, and each ends in its
// return address. So the sizes are remembered, under a hash of the return addresses that lead to
// the frame. A walk that goes astray meets an unknown hash, and is left to the unwinder.
struct KnownFrame {
  std::uint64_t path;
  std::uintptr_t bytes;  // Zero for the program's frame.
};

constexpr int known_frame_bits = 13;
constinit KnownFrame known_frames[1 << known_frame_bits] = {};

std::uint64_t longer_path(std::uint64_t path, std::uintptr_t resume_at) {
  return (path ^ path >> 29 ^ resume_at) * 0x9e3779b97f4a7c15;
}

// The path's entry, or else the one that it should take.
KnownFrame& known_frame(std::uint64_t path) {
  const std::uint64_t first = path >> (64 - known_frame_bits);
  for (std::uint64_t other = 0; other < 4; ++other) {
    KnownFrame& frame = known_frames[first ^ other];
    if (frame.path == path || frame.path == 0) return frame;
  }
  return known_frames[first];
}

[[gnu::noinline]] const void* learn_frames(std::uintptr_t first_stack_pointer) {
  std::uint64_t path = 0;
  std::uintptr_t below = 0;
  const void* caller =
      unwind_to_caller([&](std::uintptr_t resume_at, std::uintptr_t stack_pointer) {
        if (stack_pointer < first_stack_pointer) return;
        if (path != 0) known_frame(path) = {path, stack_pointer - below};
        path = longer_path(path, resume_at);
        below = stack_pointer;
      });
  if (caller) known_frame(path) = {path, 0};
  return caller;
}

#endif

}  // namespace

bool is_library_code(const void* address) noexcept {
  return address >= &__ehdr_start[0] && address <= &__etext[0];
}

const void* find_caller() noexcept {
  return unwind_to_caller([](std::uintptr_t /*resume_at*/, std::uintptr_t /*stack_pointer*/) {});
}

[[gnu::no_sanitize_address]] const void* find_caller_quickly(
    [[maybe_unused]] std::uintptr_t resume_at, [[maybe_unused]] std::uintptr_t frame) noexcept {
#ifdef __x86_64__
  std::uint64_t path = 0;
  for (std::uintptr_t stack_pointer = frame;;) {
    path = longer_path(path, resume_at);
    const KnownFrame* known = &known_frames[path >> (64 - known_frame_bits)];
    if (rarely(known->path != path)) known = &known_frame(path);
    if (rarely(known->path != path)) return learn_frames(frame);
    if (known->bytes == 0) return reinterpret_cast<const void*>(resume_at - 1);
    stack_pointer += known->bytes;
    resume_at = reinterpret_cast<const std::uintptr_t*>(stack_pointer)[-1];
  }
#else
  return find_caller();
#endif
}

// NOLINTEND(performance-no-int-to-ptr)

}  // namespace tagline

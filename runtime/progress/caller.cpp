#include "runtime/progress/caller.hpp"

#include <unwind.h>

// The linker's names for the start of this library and the end of its code.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[];
extern "C" [[gnu::visibility("hidden")]] const char __etext[];
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace tagline {

// It stops at the first foreign frame, since those beyond may have no unwinding tables.
const void* find_caller() noexcept {
  const void* caller = nullptr;
  const auto look_at = [](_Unwind_Context* frame, void* found) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as numbers.
    const auto* resume_at = reinterpret_cast<const char*>(_Unwind_GetIP(frame));
    if (resume_at >= &__ehdr_start[0] && resume_at <= &__etext[0]) return _URC_NO_REASON;
    if (resume_at) *static_cast<const void**>(found) = resume_at - 1;
    return _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(look_at, static_cast<void*>(&caller));
  return caller;
}

}  // namespace tagline

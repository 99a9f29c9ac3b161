#include "runtime/transport/ucx/imports.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>

#include "runtime/base/error.hpp"
#include "runtime/base/loaded_object.hpp"

namespace tagline {

void Imports::overwrite(std::string_view name, void* replacement) const {
  const auto library = LoadedObject::holding(function_);
  if (!library)
    fail(ErrorClass::other, "cannot find UCX's library, to redirect its calls of ", name);
  for (const auto& [symbol, is_undefined, slot] : library->relocations()) {
    if (symbol != name || *slot == replacement) continue;
    char* page =
        reinterpret_cast<char*>(slot) - reinterpret_cast<std::uintptr_t>(slot) % getpagesize();
    if (mprotect(page, 1, PROT_READ | PROT_WRITE) != 0) {
      fail(ErrorClass::other, "cannot redirect a call of UCX's: ", system_reason(errno));
    }
    *slot = replacement;
    // The loader has made whole pages of the RELRO segment read-only.
    if (library->holds(page + getpagesize() - 1, PT_GNU_RELRO)) mprotect(page, 1, PROT_READ);
  }
}

}  // namespace tagline

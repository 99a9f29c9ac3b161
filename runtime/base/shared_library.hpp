// A library that is loaded at run time, so that a program neither needs it nor pays for it until
// then. A table of its functions derives from this, and lists them with TAGLINE_SYMBOL.
#pragma once

#include <dlfcn.h>

namespace tagline {

struct SharedLibrary {
  // Does nothing if one is loaded already. It stays for good; dlerror() says why it failed.
  SharedLibrary& try_load(const char* name, int flags = 0) {
    if (!handle) handle = dlopen(name, RTLD_LAZY | RTLD_NODELETE | flags);
    return *this;
  }

  template <class T>
  constexpr T* find(const char* name) {
    T* symbol = handle ? reinterpret_cast<T*>(dlsym(handle, name)) : nullptr;
    if (!symbol && !missing) missing = name;
    return symbol;
  }

  void* handle = nullptr;
  const char* missing = nullptr;  // The first symbol that was not found.
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member.
#define TAGLINE_SYMBOL(name) decltype(::name)* name = find<decltype(::name)>(#name)

}  // namespace tagline

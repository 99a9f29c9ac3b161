// Prints facts about whichever MPI header came first, one "name value" a line, in a form that is
// the same for two headers of one ABI. constants.sh writes the calls.
#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <type_traits>

// An address changes from run to run, so it is printed as the symbol that it leads to.
inline void print_pointer(const char* name, const void* pointer) {
  Dl_info place{};
  if (dladdr(pointer, &place) == 0) {
    std::printf("%s pointer:%p\n", name, pointer);
  } else {
    std::printf("%s address:%s\n", name, place.dli_sname != nullptr ? place.dli_sname : "private");
  }
}

template <typename Value>
void print_constant(const char* name, Value value) {
  if constexpr (std::is_pointer_v<Value>) {
    print_pointer(name, reinterpret_cast<const void*>(value));
  } else {
    std::printf("%s %lld\n", name, static_cast<long long>(value));
  }
}

template <typename Type>
void print_type(const char* name) {
  std::printf("%s size:%zu,alignment:%zu,pointer:%d,signed:%d\n", name, sizeof(Type), alignof(Type),
              std::is_pointer_v<Type>, std::is_signed_v<Type>);
}

#define CONSTANT(name) print_constant(#name, name);
#define TYPE(name) print_type<name>(#name);
#define FIELD(name)                                                                     \
  std::printf("MPI_Status.%s offset:%zu,size:%zu\n", #name, offsetof(MPI_Status, name), \
              sizeof(MPI_Status::name));

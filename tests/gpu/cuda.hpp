// The part of CUDA's driver API that the tests call, and what only the stand-in driver has.
#pragma once

#include <cstddef>
#include <cstdint>

#pragma GCC visibility push(default)
extern "C" {
int cuInit(unsigned flags);
int cuDeviceGetCount(int* count);
int cuDevicePrimaryCtxRetain(void** context, int device);
int cuDevicePrimaryCtxReset_v2(int device);
int cuCtxSetCurrent(void* context);
int cuCtxSynchronize();
int cuMemAlloc_v2(void** memory, std::size_t bytes);
int cuMemAllocManaged(void** memory, std::size_t bytes, unsigned flags);
int cuMemAllocAsync(void** memory, std::size_t bytes, void* stream);
int cuMemAllocHost_v2(void** memory, std::size_t bytes);
int cuMemFree_v2(void* memory);
int cuMemFreeHost(void* memory);
int cuMemcpy(void* to, const void* from, std::size_t bytes);

// The next call of that function gives this error.
void stand_in_fail(const char* function, int error);
// So far. Calls that come from UCX count apart, as "UCX cuMemcpyAsync".
long stand_in_calls(const char* function);
}
#pragma GCC visibility pop

namespace stand_in {

// Its device memory is host memory under another address, which no page table maps. So the
// processor faults on it, and any variable can serve as a device's by setting a bit.
inline constexpr std::uintptr_t on_device = std::uintptr_t{1} << 54;
inline constexpr std::uintptr_t managed = on_device >> 1;
inline constexpr std::uintptr_t from_pool = on_device >> 2;
inline constexpr std::uintptr_t on_second_device = on_device >> 3;
inline constexpr std::uintptr_t all_bits = on_device | managed | from_pool | on_second_device;

inline bool has(const void* address, std::uintptr_t bit) {
  return (reinterpret_cast<std::uintptr_t>(address) & bit) != 0;
}

inline std::byte* with(const void* address, std::uintptr_t bits) {
  return reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(address) | bits);
}

inline std::byte* behind(const void* address) {
  return reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(address) & ~all_bits);
}

}  // namespace stand_in

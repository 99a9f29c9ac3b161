// A libcuda.so.1 with two devices and no hardware. It is as strict and as late as NVIDIA's
// documentation allows: a copy with pinned memory happens only once somebody has asked twice, and
// streams, events and pinning belong to a context, which must be current.
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tests/gpu/cuda.hpp"

using namespace stand_in;

namespace {

constexpr int invalid_value = 1;
constexpr int not_initialized = 3;
constexpr int invalid_context = 201;
constexpr int invalid_handle = 400;
constexpr int not_found = 500;
constexpr int not_ready = 600;

using Ranges = std::map<const std::byte*, std::size_t>;

struct Context {
  std::uint64_t id;
  Ranges pinned;
};

struct Stream {
  void run_until(std::uint64_t end) {
    for (; done < end; ++done, copies.pop_front()) copies.front()();
  }
  std::uint64_t started() const { return done + copies.size(); }

  std::uint64_t context;
  std::deque<std::function<void()>> copies;
  std::uint64_t done = 0;
};

struct Event {
  std::uint64_t context;
  Stream* stream = nullptr;
  std::uint64_t end = 0;
  int queries = 0;
};

struct Side {
  std::size_t x, y;
  unsigned memory_type;
  const void* host;
  const std::byte* device;
  void* array;
  std::size_t pitch;
};

struct Copy2D {
  Side from, to;
  std::size_t width, height;
};

struct State {
  std::recursive_mutex mutex;
  bool is_initialized = false;
  Context contexts[2] = {{1}, {2}};
  Ranges allocations;
  std::deque<Stream> streams;
  std::deque<Event> events;
  std::map<std::string, int> failures;
  std::map<std::string, long> calls;
  std::map<const void*, bool> is_in_ucx;
};

// UCX calls the driver from its destructors.
State& state = *new State;
thread_local Context* contexts[16];
thread_local int depth = 0;

Context* current() { return contexts[depth]; }
bool is_current(std::uint64_t id) { return current() && current()->id == id; }

Ranges::iterator range_at(Ranges& ranges, const void* address) {
  const auto* byte = static_cast<const std::byte*>(address);
  auto found = ranges.upper_bound(byte);
  if (found == ranges.begin() || byte >= std::prev(found)->first + std::prev(found)->second)
    return ranges.end();
  return --found;
}

bool overruns(const void* start, std::size_t bytes) {
  const auto found = range_at(state.allocations, start);
  return found != state.allocations.end() &&
         static_cast<const std::byte*>(start) + bytes > found->first + found->second;
}

bool is_pageable(const void* address) {
  return !has(address, on_device) &&
         range_at(current()->pinned, address) == current()->pinned.end();
}

int run(const char* function, const void* caller, const std::function<int()>& body) {
  const std::scoped_lock lock(state.mutex);
  const auto [known, is_new] = state.is_in_ucx.try_emplace(caller);
  if (Dl_info place; is_new && dladdr(caller, &place) != 0)
    known->second = std::strstr(place.dli_fname, "libuct") != nullptr;
  ++state.calls[std::string(known->second ? "UCX " : "") + function];
  if (const auto failure = state.failures.extract(function)) return failure.mapped();
  return state.is_initialized ? body() : not_initialized;
}

int start(const Copy2D& copy, Stream* stream) {
  if (!current()) return invalid_context;
  if (stream && !is_current(stream->context)) return invalid_handle;
  for (const Side& side : {copy.from, copy.to}) {
    if (side.pitch < copy.width || (copy.height > 1 && side.pitch > INT32_MAX) ||
        overruns(side.device, side.pitch * (copy.height - 1) + copy.width))
      return invalid_value;
  }
  const auto move = [copy] {
    for (std::size_t row = 0; row < copy.height; ++row) {
      std::memmove(behind(copy.to.device) + row * copy.to.pitch,
                   behind(copy.from.device) + row * copy.from.pitch, copy.width);
    }
  };
  if (!stream) return move(), 0;
  stream->copies.emplace_back(move);
  if (is_pageable(copy.from.device) || is_pageable(copy.to.device))
    stream->run_until(stream->started());
  return 0;
}

int start(const void* to, const void* from, std::size_t bytes, Stream* stream) {
  return start({{.device = with(from, 0), .pitch = bytes},
                {.device = with(to, 0), .pitch = bytes},
                bytes,
                1},
               stream);
}

int allocate(void** memory, std::size_t bytes, std::uintptr_t bits) {
  if (!current()) return invalid_context;
  if (current() != state.contexts) bits |= on_second_device;
  *memory = with(std::malloc(bytes), on_device | bits);
  state.allocations[with(*memory, 0)] = bytes;
  return 0;
}

int describe(int attribute, void* value, const void* address) {
  const bool is_ours = has(address, on_device);
  const int device = has(address, on_second_device) ? 1 : 0;
  const auto found = range_at(state.allocations, address);
  const bool is_allocated = found != state.allocations.end();
  const auto give = [value](auto result) {
    return std::memcpy(value, static_cast<const void*>(&result), sizeof(decltype(result))), 0;
  };
  switch (attribute) {
    case 1:
      return give(static_cast<void*>(is_ours && !has(address, from_pool) ? &state.contexts[device]
                                                                         : nullptr));
    case 2: return give(is_ours ? 2 : current() && !is_pageable(address) ? 1 : 0);
    case 7: return give(std::uint64_t{1});
    case 8: return give(has(address, managed) ? 1 : 0);
    case 9: return give(is_ours ? device : -2);
    case 11:
      return give(static_cast<const void*>(is_allocated ? found->first : with(nullptr, on_device)));
    case 12: return give(is_allocated ? found->second : on_second_device);
    case 17: return give(static_cast<void*>(nullptr));
    default: return give(0);
  }
}

}  // namespace

#define DRIVER_CALL(...) \
  return run(__func__, __builtin_return_address(0), [&]() -> int { __VA_ARGS__ })

#pragma GCC visibility push(default)
extern "C" {

void stand_in_fail(const char* function, int error) {
  const std::scoped_lock lock(state.mutex);
  state.failures[function] = error;
}

long stand_in_calls(const char* function) {
  const std::scoped_lock lock(state.mutex);
  return state.calls[function];
}

int cuInit(unsigned /*flags*/) {
  const std::scoped_lock lock(state.mutex);
  state.is_initialized = true;
  return 0;
}

int cuGetErrorString(int /*error*/, const char** text) { return *text = "the stand-in says so", 0; }

int cuDeviceGetCount(int* count) { DRIVER_CALL(return * count = 2, 0;); }
int cuDeviceGet(int* device, int ordinal) { DRIVER_CALL(return * device = ordinal, 0;); }
int cuDeviceGetAttribute(int* value, int /*attribute*/, int /*device*/) { return *value = 0; }
int cuDeviceGetName(char* name, int room, int /*device*/) {
  return std::snprintf(name, room, "stand-in"), 0;
}
int cuDeviceGetUuid_v2(void* uuid, int device) { return std::memset(uuid, device + 1, 16), 0; }
int cuDeviceGetUuid(void* uuid, int device) { return cuDeviceGetUuid_v2(uuid, device); }
int cuDeviceTotalMem_v2(std::size_t* bytes, int /*device*/) { return *bytes = 1 << 30, 0; }

int cuDevicePrimaryCtxGetState(int /*device*/, unsigned* flags, int* is_active) {
  return *flags = 0, *is_active = 1, 0;
}
int cuDevicePrimaryCtxRetain(void** context, int device) {
  DRIVER_CALL(return * context = &state.contexts[device], 0;);
}
int cuDevicePrimaryCtxRelease_v2(int /*device*/) { return 0; }
int cuDevicePrimaryCtxReset_v2(int device) {
  DRIVER_CALL(return state.contexts[device] = {state.contexts[device].id + 2}, 0;);
}

int cuCtxGetId(Context* context, std::uint64_t* id) {
  DRIVER_CALL(return context || current() ? * id = (context ? context : current())->id,
                     0                    : invalid_context;);
}
int cuCtxGetCurrent(void** context) { return *context = current(), 0; }
int cuCtxSetCurrent(void* context) { return contexts[depth] = static_cast<Context*>(context), 0; }
int cuCtxPushCurrent_v2(Context* context) {
  DRIVER_CALL(return context ? contexts[++depth] = context, 0 : invalid_value;);
}
int cuCtxPopCurrent_v2(void** context) {
  if (depth == 0) return invalid_context;
  if (context) *context = current();
  return --depth, 0;
}
int cuCtxGetDevice(int* device) {
  return current() ? *device = static_cast<int>(current() - state.contexts), 0 : invalid_context;
}

// It completes no stream, so that a test cannot make up for a wait that Tagline has left out.
int cuCtxSynchronize() { return current() ? 0 : invalid_context; }

int cuMemAlloc_v2(void** memory, std::size_t bytes) {
  DRIVER_CALL(return allocate(memory, bytes, 0););
}
int cuMemAllocManaged(void** memory, std::size_t bytes, unsigned /*flags*/) {
  DRIVER_CALL(return allocate(memory, bytes, managed););
}
int cuMemAllocAsync(void** memory, std::size_t bytes, void* /*stream*/) {
  DRIVER_CALL(return allocate(memory, bytes, from_pool););
}
int cuMemFree_v2(void* memory) {
  DRIVER_CALL(if (state.allocations.erase(with(memory, 0)) == 0) return invalid_value;
              std::free(behind(memory)); return 0;);
}

int cuMemHostRegister_v2(void* memory, std::size_t bytes, unsigned /*flags*/) {
  DRIVER_CALL(return current() ? current()->pinned[with(memory, 0)] = bytes, 0 : invalid_context;);
}
int cuMemHostUnregister(void* memory) {
  DRIVER_CALL(for (Context& one : state.contexts) one.pinned.erase(with(memory, 0)); return 0;);
}
int cuMemAllocHost_v2(void** memory, std::size_t bytes) {
  return cuMemHostRegister_v2(*memory = std::malloc(bytes), bytes, 0);
}
int cuMemFreeHost(void* memory) {
  const int result = cuMemHostUnregister(memory);
  std::free(memory);
  return result;
}

int cuPointerGetAttributes(unsigned count, const int* attributes, void** values,
                           const void* address) {
  DRIVER_CALL(for (unsigned i = 0; i < count; ++i) describe(attributes[i], values[i], address);
              return 0;);
}
int cuPointerGetAttribute(void* value, int attribute, const void* address) {
  DRIVER_CALL(return has(address, on_device) ? describe(attribute, value, address)
                                             : invalid_value;);
}
int cuPointerSetAttribute(const void* /*value*/, int /*attribute*/, void* /*address*/) { return 0; }
int cuMemGetAddressRange_v2(void* start, std::size_t* bytes, const void* address) {
  DRIVER_CALL(if (!has(address, on_device)) return not_found;
              if (start) describe(11, start, address);
              return bytes ? describe(12, bytes, address) : 0;);
}

int cuStreamCreate(Stream** stream, unsigned /*flags*/) {
  DRIVER_CALL(return current() ? * stream = &state.streams.emplace_back(Stream{current()->id}),
                     0         : invalid_context;);
}
int cuStreamDestroy_v2(Stream* /*stream*/) { return 0; }
int cuStreamSynchronize(Stream* stream) {
  DRIVER_CALL(if (stream) stream->run_until(stream->started()); return 0;);
}
int cuStreamAddCallback(Stream* stream, void (*callback)(Stream*, int, void*), void* data,
                        unsigned /*flags*/) {
  DRIVER_CALL(stream->run_until(stream->started()); callback(stream, 0, data); return 0;);
}

int cuEventCreate(Event** event, unsigned /*flags*/) {
  DRIVER_CALL(return current() ? * event = &state.events.emplace_back(Event{current()->id}),
                     0         : invalid_context;);
}
int cuEventDestroy_v2(Event* /*event*/) { return 0; }
int cuEventRecord(Event* event, Stream* stream) {
  DRIVER_CALL(if (event->context != stream->context) return invalid_handle;
              return * event = {event->context, stream, stream->started()}, 0;);
}
int cuEventQuery(Event* event) {
  DRIVER_CALL(if (!event->stream || event->stream->done >= event->end) return 0;
              if (++event->queries < 2) return not_ready; event->stream->run_until(event->end);
              return 0;);
}

int cuMemcpy(void* to, const void* from, std::size_t bytes) {
  DRIVER_CALL(return start(to, from, bytes, nullptr););
}
int cuMemcpyHtoD_v2(void* to, const void* from, std::size_t bytes) {
  return cuMemcpy(to, from, bytes);
}
int cuMemcpyAsync(void* to, const void* from, std::size_t bytes, Stream* stream) {
  DRIVER_CALL(return start(to, from, bytes, stream););
}
int cuMemcpyDtoDAsync_v2(void* to, const void* from, std::size_t bytes, Stream* stream) {
  return cuMemcpyAsync(to, from, bytes, stream);
}
int cuMemcpy2DAsync_v2(const Copy2D* copy, Stream* stream) {
  const auto is_unified = [](const Side& side) {
    return side.memory_type == 4 && side.x == 0 && side.y == 0;
  };
  DRIVER_CALL(return is_unified(copy->from) && is_unified(copy->to) ? start(*copy, stream)
                                                                    : invalid_value;);
}

}  // extern "C"
#pragma GCC visibility pop

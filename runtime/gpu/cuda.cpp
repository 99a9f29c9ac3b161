// NVIDIA's driver API. Its types and constants are spelled out, so that no build needs cuda.h.
#include <algorithm>
#include <map>

#include "runtime/base/error.hpp"
#include "runtime/base/lasting.hpp"
#include "runtime/gpu/driver.hpp"

namespace tagline::gpu {
namespace {

using CudaHandle = void*;  // A context, a stream or an event.

enum Result : int {  // NOLINT(performance-enum-size): the driver's
  success = 0,
  invalid_value = 1,
  not_initialized = 3,
  deinitialized = 4,
  stub_library = 34,
  no_device = 100,
  not_ready = 600,
  not_supported = 801,
};

constexpr int attribute_context = 1;
constexpr int attribute_memory_type = 2;
constexpr int attribute_is_managed = 8;
constexpr int attribute_device_ordinal = 9;
constexpr unsigned memory_type_device = 2;
constexpr unsigned memory_type_unified = 4;
constexpr unsigned stream_non_blocking = 1;
constexpr unsigned event_disable_timing = 2;
constexpr std::int64_t longest_pitch = INT32_MAX;

// CUDA_MEMCPY2D.
struct Copy2D {
  struct Side {
    std::size_t x = 0;
    std::size_t y = 0;
    unsigned memory_type = memory_type_unified;
    const void* host = nullptr;
    const void* address;
    CudaHandle array = nullptr;
    std::int64_t pitch;
  };

  Side from;
  Side to;
  std::int64_t width;
  std::int64_t height;
};

template <class... Parameters>
struct Function {
  // One that this driver lacks is not supported.
  Result attempt(Parameters... arguments) const {
    return address ? reinterpret_cast<Result (*)(Parameters...)>(address)(arguments...)
                   : not_supported;
  }

  const char* name;
  void* address;
};

struct Api : SharedLibrary {
  template <class... Parameters, class... Arguments>
  void call(const Function<Parameters...>& function, Arguments... arguments) const {
    check(function.name, function.attempt(arguments...));
  }

  void check(const char* function, Result result) const {
    if (result == success) return;
    const char* meaning = nullptr;
    cuGetErrorString.attempt(result, &meaning);
    fail(ErrorClass::other, "the CUDA driver's ", function, " failed with error ",
         static_cast<int>(result), ": ", meaning ? meaning : "unknown error");
  }

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member.
#define CUDA_FUNCTION(name, suffix, ...) \
  Function<__VA_ARGS__> name { #name, find<void>(#name suffix) }
  CUDA_FUNCTION(cuCtxGetId, "", CudaHandle, std::uint64_t*);
  CUDA_FUNCTION(cuCtxPopCurrent, "_v2", CudaHandle*);
  CUDA_FUNCTION(cuCtxPushCurrent, "_v2", CudaHandle);
  CUDA_FUNCTION(cuDeviceGet, "", int*, int);
  CUDA_FUNCTION(cuDevicePrimaryCtxRetain, "", CudaHandle*, int);
  CUDA_FUNCTION(cuEventCreate, "", CudaHandle*, unsigned);
  CUDA_FUNCTION(cuEventQuery, "", CudaHandle);
  CUDA_FUNCTION(cuEventRecord, "", CudaHandle, CudaHandle);
  CUDA_FUNCTION(cuGetErrorString, "", Result, const char**);
  CUDA_FUNCTION(cuMemHostRegister, "_v2", void*, std::int64_t, unsigned);
  CUDA_FUNCTION(cuMemcpy2DAsync, "_v2", const Copy2D*, CudaHandle);
  CUDA_FUNCTION(cuMemcpyAsync, "", void*, const void*, std::int64_t, CudaHandle);
  CUDA_FUNCTION(cuPointerGetAttributes, "", unsigned, const int*, void**, const void*);
  CUDA_FUNCTION(cuStreamCreate, "", CudaHandle*, unsigned);
#undef CUDA_FUNCTION
};

// The calling thread may have another context, or none.
class Current {
 public:
  Current(const Api& api, CudaHandle context) : api_(api) {
    api.call(api.cuCtxPushCurrent, context);
  }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    CudaHandle popped = nullptr;
    api_.cuCtxPopCurrent.attempt(&popped);
  }

 private:
  const Api& api_;
};

class CudaQueue final : public Queue {
 public:
  CudaQueue(const Api& api, CudaHandle context) : api_(api), context_(context) {
    const Current current(api_, context_);
    api_.call(api_.cuStreamCreate, &stream_, stream_non_blocking);
    for (CudaHandle& event : events_) api_.call(api_.cuEventCreate, &event, event_disable_timing);
  }

  void pin(void* host_memory, std::int64_t bytes) override {
    const Current current(api_, context_);
    api_.call(api_.cuMemHostRegister, host_memory, bytes, 0);
  }

  void start(void* to, const void* from, std::int64_t bytes) override {
    const Current current(api_, context_);
    api_.call(api_.cuMemcpyAsync, to, from, bytes, stream_);
  }

  // The driver refuses rows that do not lie in one allocation.
  void start(const StridedRuns& copy) override {
    const Current current(api_, context_);
    const Copy2D rows{{.address = copy.from, .pitch = copy.from_stride},
                      {.address = copy.to, .pitch = copy.to_stride},
                      copy.length,
                      copy.count};
    if (std::max(copy.from_stride, copy.to_stride) <= longest_pitch) {
      const Result result = api_.cuMemcpy2DAsync.attempt(&rows, stream_);
      if (result != invalid_value && result != not_supported)
        return api_.check(api_.cuMemcpy2DAsync.name, result);
    }
    for (std::int64_t row = 0; row < copy.count; ++row) {
      api_.call(api_.cuMemcpyAsync, copy.to + row * copy.to_stride,
                copy.from + row * copy.from_stride, copy.length, stream_);
    }
  }

  void record(int event) override {
    const Current current(api_, context_);
    api_.call(api_.cuEventRecord, events_[event], stream_);
  }

  // The copies take microseconds, and the program may have told the driver to sleep in its waits.
  void wait_for(int event) override {
    const Current current(api_, context_);
    Result result = not_ready;
    while (result == not_ready) result = api_.cuEventQuery.attempt(events_[event]);
    api_.check(api_.cuEventQuery.name, result);
  }

 private:
  const Api& api_;
  CudaHandle context_;
  CudaHandle stream_ = nullptr;
  CudaHandle events_[events] = {};
};

class Cuda final : public Driver {
 public:
  Location locate(const void* address) override {
    CudaHandle context = nullptr;
    unsigned memory_type = 0;
    unsigned is_managed = 0;
    int ordinal = 0;
    static constexpr int names[] = {attribute_context, attribute_memory_type, attribute_is_managed,
                                    attribute_device_ordinal};
    void* values[] = {static_cast<void*>(&context), &memory_type, &is_managed, &ordinal};
    const Result result =
        api.cuPointerGetAttributes.attempt(std::size(names), names, values, address);
    if (has_no_memory(result)) return {};
    api.check(api.cuPointerGetAttributes.name, result);
    if (memory_type != memory_type_device && is_managed == 0) return {};
    return {&queue_of(context ? context : primary_context(ordinal)), is_managed != 0};
  }

  Api api;

 private:
  static bool has_no_memory(Result result) {
    return result == not_initialized || result == deinitialized || result == stub_library ||
           result == no_device || result == invalid_value;
  }

  // Memory from a pool, or mapped by the program, belongs to no context.
  CudaHandle primary_context(int ordinal) {
    CudaHandle& context = primary_contexts_[ordinal];
    if (context) return context;
    int device = 0;
    api.call(api.cuDeviceGet, &device, ordinal);
    api.call(api.cuDevicePrimaryCtxRetain, &context, device);
    return context;
  }

  // A context that is reset keeps its handle and loses its streams. From CUDA 12 on, its id tells.
  Queue& queue_of(CudaHandle context) {
    std::uint64_t id = 0;
    api.cuCtxGetId.attempt(context, &id);
    return queues_.try_emplace({context, id}, api, context).first->second;
  }

  std::map<int, CudaHandle> primary_contexts_;
  std::map<std::pair<CudaHandle, std::uint64_t>, CudaQueue> queues_;
};

}  // namespace

Driver& open_cuda(SharedLibrary library) {
  Cuda& cuda = lasting<Cuda>();
  cuda.api = Api{library};
  return cuda;
}

}  // namespace tagline::gpu

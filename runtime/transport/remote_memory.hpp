// UCX's put, get and atomics. An RDMA adapter carries them out without the target's processor.
// Elsewhere UCX emulates them with messages, which the target has to poll for.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/base/process_id.hpp"
#include "runtime/transport/activity.hpp"
#include "runtime/transport/transfer.hpp"

struct ucp_context;
struct ucp_ep;
struct ucp_mem;
struct ucp_rkey;

namespace tagline {

class Transport;
class Worker;

// Memory of this process that others may reach, for as long as this exists.
class ExposedMemory {
 public:
  ExposedMemory(const Worker& worker, void* base, std::int64_t size);
  ExposedMemory(const ExposedMemory&) = delete;
  ExposedMemory& operator=(const ExposedMemory&) = delete;
  ~ExposedMemory();

  // Empty if the memory cannot be registered, as beyond `ulimit -l`.
  const std::string& key() const { return key_; }

 private:
  ucp_context* context_;
  ucp_mem* registration_ = nullptr;
  std::string key_;
};

// Each of these is atomic with the others on its word, but not with a processor's atomics. UCX has
// bitwise ones too, but version 1.13 gets the exclusive or wrong on a process's own memory.
enum class WordOp : std::uint8_t { add, swap, swap_if_equal };

// The ExposedMemory of any process. Accesses are not ordered, and their buffers must stay until
// their transfers have ended.
class RemoteMemory {
 public:
  // Throws if UCX cannot use the key.
  RemoteMemory(Transport& transport, ProcessId owner, std::string_view key);
  RemoteMemory(const RemoteMemory&) = delete;
  RemoteMemory& operator=(const RemoteMemory&) = delete;
  ~RemoteMemory();

  bool is_aligned(std::int64_t offset, std::int64_t size) const {
    return (base_ + offset) % size == 0;
  }

  // It ends when the data has left.
  void put(std::int64_t offset, const void* data, std::int64_t bytes, Transfer& transfer);
  void get(std::int64_t offset, void* room, std::int64_t bytes, Transfer& transfer);
  // On an aligned word of 4 or 8 bytes, whose old value it stores in `old`. For swap_if_equal,
  // `operand` is the expected value, and `old` begins as the replacement.
  void update(WordOp op, std::int64_t offset, std::int64_t size, const void* operand, void* old,
              Transfer& transfer);
  // It ends when all earlier puts are in the memory.
  void flush(Transfer& transfer);

 private:
  template <class Start>
  void start(Transfer& transfer, const Start& start_in_ucx);

  Activity& activity_;
  ucp_ep* endpoint_;
  std::uint64_t base_;
  ucp_rkey* key_ = nullptr;
};

}  // namespace tagline

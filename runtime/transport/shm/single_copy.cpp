#include "runtime/transport/shm/single_copy.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <random>

namespace tagline {

ProcessIdentity ProcessIdentity::own() {
  static const std::uint64_t number = [] {
    std::random_device random;
    return std::uniform_int_distribution<std::uint64_t>()(random);
  }();
  const char* preloaded = std::getenv("LD_PRELOAD");
  return {getpid(), &number, number, preloaded && std::strstr(preloaded, "vgpreload_")};
}

bool PeerMemory::is_readable() {
  if (access_ == Access::untried) {
    std::uint64_t found = 0;
    const bool is_owner = read(&found, owner_.address, sizeof found) && found == owner_.number;
    access_ = is_owner ? Access::granted : Access::denied;
  }
  return access_ == Access::granted;
}

bool PeerMemory::copy(bool writes, const void* own, const void* peers, std::int64_t bytes) {
  const iovec here{const_cast<void*>(own), static_cast<std::size_t>(bytes)};
  const iovec there{const_cast<void*>(peers), static_cast<std::size_t>(bytes)};
  const auto call = writes ? process_vm_writev : process_vm_readv;
  if (access_ != Access::denied && call(owner_.id, &here, 1, &there, 1, 0) == bytes) return true;
  access_ = Access::denied;
  return false;
}

// Half of what is left takes few system calls, and lets both sides finish at about the same time.
Run Unclaimed::claim(End end, std::int64_t length) {
  for (std::uint64_t seen = blocks_.load(std::memory_order_relaxed);;) {
    const auto front = static_cast<std::int64_t>(seen & UINT32_MAX);
    const auto back = static_cast<std::int64_t>(seen >> 32);
    if (front == back) return {0, 0};
    const std::int64_t taken =
        std::min(back - front, std::clamp<std::int64_t>((back - front) / 2, 16, 256));
    if (blocks_.compare_exchange_weak(seen,
                                      end == End::front ? seen + taken : seen - (taken << 32))) {
      const std::int64_t first = (end == End::front ? front : back - taken) * block;
      return {first, std::min(taken * block, length - first)};
    }
  }
}

}  // namespace tagline

#include "runtime/transport/shm/single_copy.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <random>

namespace tagline {

ProcessIdentity ProcessIdentity::own() {
  static const std::uint64_t number = [] {
    std::random_device random;
    return std::uniform_int_distribution<std::uint64_t>()(random);
  }();
  return {getpid(), &number, number};
}

bool PeerMemory::is_readable() {
  if (access_ == Access::untried) {
    std::uint64_t found = 0;
    const bool is_owner = read(&found, owner_.address, sizeof found) && found == owner_.number;
    access_ = is_owner ? Access::granted : Access::denied;
  }
  return access_ == Access::granted;
}

bool PeerMemory::read(void* to, const void* from, std::int64_t bytes) {
  const iovec here{to, static_cast<std::size_t>(bytes)};
  const iovec there{const_cast<void*>(from), static_cast<std::size_t>(bytes)};
  if (process_vm_readv(owner_.id, &here, 1, &there, 1, 0) == bytes) return true;
  access_ = Access::denied;
  return false;
}

}  // namespace tagline

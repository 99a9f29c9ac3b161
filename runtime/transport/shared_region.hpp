// Memory that the processes of one host can all load from and store to.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "runtime/base/object.hpp"
#include "runtime/base/process_id.hpp"

struct ucp_mem;
struct ucp_rkey;

namespace tagline {

class Transport;

// A region that this process allocated. It starts on a page boundary, and zeroed if a peer can map
// it.
class SharedRegion final : public Object {
 public:
  SharedRegion(Transport& transport, std::size_t bytes);
  ~SharedRegion() override;

  std::byte* data() const { return data_; }
  // What a peer needs to map it.
  std::string key() const;

 private:
  Transport& transport_;
  ucp_mem* memory_ = nullptr;
  std::byte* data_ = nullptr;
};

// A peer's region. It stays valid after the peer has freed it.
class MappedRegion final : public Object {
 public:
  // Null if it cannot be mapped: UCX falls back to private memory without saying so.
  static Ref<MappedRegion> map(Transport& transport, ProcessId owner, std::string_view key);
  ~MappedRegion() override;

  std::byte* data() const { return data_; }

 private:
  ucp_rkey* key_ = nullptr;
  std::byte* data_ = nullptr;
};

}  // namespace tagline

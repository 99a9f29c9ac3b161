#include "runtime/transport/shared_region.hpp"

#include <memory>

#include "runtime/base/wire.hpp"
#include "runtime/transport/shortage.hpp"
#include "runtime/transport/transport.hpp"
#include "runtime/transport/ucx.hpp"

namespace tagline {

SharedRegion::SharedRegion(Transport& transport, std::size_t bytes) : transport_(transport) {
  // The private memory that UCX falls back to may start anywhere.
  constexpr std::size_t page = 4096;
  ucp_mem_map_params_t parameters{};
  parameters.field_mask = UCP_MEM_MAP_PARAM_FIELD_LENGTH | UCP_MEM_MAP_PARAM_FIELD_FLAGS;
  parameters.length = bytes + page;
  parameters.flags = UCP_MEM_MAP_ALLOCATE;
  const ExpectedFailures quietly;
  if (ucx.ucp_mem_map(transport.context_, &parameters, &memory_) != UCS_OK) {
    fail(ErrorClass::no_mem, "cannot allocate ", bytes, " bytes of shared memory");
  }
  ucp_mem_attr_t facts{};
  facts.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS;
  ucx.ucp_mem_query(memory_, &facts);
  data_ = static_cast<std::byte*>(std::align(page, bytes, facts.address, parameters.length));
}

SharedRegion::~SharedRegion() { ucx.ucp_mem_unmap(transport_.context_, memory_); }

std::string SharedRegion::key() const {
  void* packed = nullptr;
  std::size_t length = 0;
  check_ucx(ucx.ucp_rkey_pack(transport_.context_, memory_, &packed, &length), "pack a memory key");
  std::string key(bytes_of(reinterpret_cast<std::uint64_t>(data_)));
  key.append(static_cast<const char*>(packed), length);
  ucx.ucp_rkey_buffer_release(packed);
  return key;
}

Ref<MappedRegion> MappedRegion::map(Transport& transport, ProcessId owner, std::string_view key) {
  const auto owners_address = take<std::uint64_t>(key);
  auto region = make<MappedRegion>();
  ucp_rkey_h unpacked = nullptr;
  ucp_ep* endpoint = transport.endpoint_to(owner);
  const ExpectedFailures quietly;
  if (ucx.ucp_ep_rkey_unpack(endpoint, key.data(), &unpacked) != UCS_OK) return nullptr;
  region->key_ = unpacked;
  void* data = nullptr;
  if (ucx.ucp_rkey_ptr(unpacked, owners_address, &data) != UCS_OK) return nullptr;
  region->data_ = static_cast<std::byte*>(data);
  return region;
}

MappedRegion::~MappedRegion() {
  if (key_) ucx.ucp_rkey_destroy(key_);
}

}  // namespace tagline

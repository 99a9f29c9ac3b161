#include "runtime/transport/remote_memory.hpp"

#include "runtime/base/counters.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/transport/transport.hpp"
#include "runtime/transport/ucx/library.hpp"
#include "runtime/transport/ucx/shortage.hpp"

namespace tagline {
namespace {

// In the order of WordOp.
constexpr ucp_atomic_op_t ucx_word_ops[] = {UCP_ATOMIC_OP_ADD, UCP_ATOMIC_OP_SWAP,
                                            UCP_ATOMIC_OP_CSWAP};

}  // namespace

ExposedMemory::ExposedMemory(const Worker& worker, void* base, std::int64_t size)
    : context_(worker.context()) {
  const ExpectedFailures quietly;
  ucp_mem_map_params_t region{};
  region.field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH;
  region.address = base;
  region.length = size;
  ucp_mem_h registration = nullptr;
  if (size == 0 || ucx.ucp_mem_map(context_, &region, &registration) != UCS_OK) return;
  registration_ = registration;
  void* packed = nullptr;
  std::size_t length = 0;
  if (ucx.ucp_rkey_pack(context_, registration_, &packed, &length) != UCS_OK) return;
  key_ = serialize(std::uint64_t{reinterpret_cast<std::uintptr_t>(base)});
  key_.append(static_cast<const char*>(packed), length);
  ucx.ucp_rkey_buffer_release(packed);
}

ExposedMemory::~ExposedMemory() {
  if (registration_) ucx.ucp_mem_unmap(context_, registration_);
}

RemoteMemory::RemoteMemory(Transport& transport, ProcessId owner, std::string_view key)
    : activity_(transport.activity),
      endpoint_(transport.endpoints.path_to(owner).endpoint),
      base_(take<std::uint64_t>(key)) {
  check_ucx(ucx.ucp_ep_rkey_unpack(endpoint_, key.data(), &key_), "use the key of a window");
}

RemoteMemory::~RemoteMemory() { ucx.ucp_rkey_destroy(key_); }

// It counts as an unfinished send, which keeps the search for deadlocks from a verdict.
template <class Start>
void RemoteMemory::start(Transfer& transfer, const Start& start_in_ucx) {
  ucp_request_param_t parameters;
  describe_request(parameters, 0, &activity_);
  parameters.cb.send = [](void* ucx_request, ucs_status_t status, void* shared) {
    Activity& activity = *static_cast<Activity*>(shared);
    Transfer& ended = *Posted::in(ucx_request).transfer;
    ++activity.changes;
    --activity.unfinished_sends;
    ucx.ucp_request_free(ucx_request);
    ended.end(status);
  };
  ++activity_.starts;
  void* request = start_in_ucx(parameters);
  if (!UCS_PTR_IS_PTR(request)) return transfer.end(UCS_PTR_RAW_STATUS(request));
  Posted::in(request).transfer = &transfer;
  ++activity_.unfinished_sends;
}

void RemoteMemory::put(std::int64_t offset, const void* data, std::int64_t bytes,
                       Transfer& transfer) {
  ++counters.rdma_accesses;
  start(transfer, [&](const ucp_request_param_t& how) {
    return ucx.ucp_put_nbx(endpoint_, data, bytes, base_ + offset, key_, &how);
  });
}

void RemoteMemory::get(std::int64_t offset, void* room, std::int64_t bytes, Transfer& transfer) {
  ++counters.rdma_accesses;
  start(transfer, [&](const ucp_request_param_t& how) {
    return ucx.ucp_get_nbx(endpoint_, room, bytes, base_ + offset, key_, &how);
  });
}

void RemoteMemory::update(WordOp op, std::int64_t offset, std::int64_t size, const void* operand,
                          void* old, Transfer& transfer) {
  ++counters.rdma_accesses;
  start(transfer, [&](ucp_request_param_t& how) {
    how.op_attr_mask |= UCP_OP_ATTR_FIELD_DATATYPE | UCP_OP_ATTR_FIELD_REPLY_BUFFER;
    how.datatype = ucp_dt_make_contig(size);
    how.reply_buffer = old;
    return ucx.ucp_atomic_op_nbx(endpoint_, ucx_word_ops[static_cast<int>(op)], operand, 1,
                                 base_ + offset, key_, &how);
  });
}

void RemoteMemory::flush(Transfer& transfer) {
  start(transfer,
        [&](const ucp_request_param_t& how) { return ucx.ucp_ep_flush_nbx(endpoint_, &how); });
}

}  // namespace tagline

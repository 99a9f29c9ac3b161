// Whether this host has an RDMA adapter, or another device of UCX's, that works.
#pragma once

#include <string_view>

namespace tagline {

// By the kernel's word alone, which needs no UCX.
bool has_active_rdma_port();
// For one of UCX's components, such as "ib". It may lack the module, or the right to open the
// device. Asking loads its modules.
bool ucx_has_devices(std::string_view component);

}  // namespace tagline

// Whether this host has an RDMA adapter that works.
#pragma once

namespace tagline {

// By the kernel's word alone, which needs no UCX.
bool has_active_rdma_port();
// UCX may lack the module, or the right to open the device. Asking loads all its modules.
bool ucx_can_use_rdma();

}  // namespace tagline

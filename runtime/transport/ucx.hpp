// UCX, loaded when MPI starts and not with the program. Its constructors take over signals and may
// spend 0.4 s patching libc, and only variables that are set before they run can stop them.
// For this folder's source files only.
#pragma once

#include <ucp/api/ucp.h>
#include <ucs/config/global_opts.h>
#include <ucs/debug/log_def.h>

#include <string>

namespace tagline {

#define TAGLINE_UCX_FUNCTIONS(X)    \
  X(ucp_am_send_nbx)                \
  X(ucp_cleanup)                    \
  X(ucp_config_read)                \
  X(ucp_config_release)             \
  X(ucp_dt_create_generic)          \
  X(ucp_dt_destroy)                 \
  X(ucp_ep_close_nbx)               \
  X(ucp_ep_create)                  \
  X(ucp_ep_flush_nbx)               \
  X(ucp_ep_rkey_unpack)             \
  X(ucp_get_version_string)         \
  X(ucp_init_version)               \
  X(ucp_mem_map)                    \
  X(ucp_mem_query)                  \
  X(ucp_mem_unmap)                  \
  X(ucp_request_cancel)             \
  X(ucp_request_free)               \
  X(ucp_rkey_buffer_release)        \
  X(ucp_rkey_destroy)               \
  X(ucp_rkey_pack)                  \
  X(ucp_rkey_ptr)                   \
  X(ucp_tag_msg_recv_nbx)           \
  X(ucp_tag_probe_nb)               \
  X(ucp_tag_recv_nbx)               \
  X(ucp_tag_send_nbx)               \
  X(ucp_tag_send_sync_nbx)          \
  X(ucp_worker_arm)                 \
  X(ucp_worker_create)              \
  X(ucp_worker_destroy)             \
  X(ucp_worker_get_address)         \
  X(ucp_worker_get_efd)             \
  X(ucp_worker_progress)            \
  X(ucp_worker_release_address)     \
  X(ucp_worker_set_am_recv_handler) \
  X(ucs_global_opts_set_value)      \
  X(ucs_log_push_handler)           \
  X(ucs_status_string)

struct Ucx {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member.
#define TAGLINE_UCX_POINTER(name) decltype(&::name) name;
  TAGLINE_UCX_FUNCTIONS(TAGLINE_UCX_POINTER)
#undef TAGLINE_UCX_POINTER
};

inline constinit Ucx ucx{};

// Fills `ucx`, and gives the path of the library.
std::string load_ucx();

// Throws unless `status` is UCS_OK: "UCX could not ACTION: reason".
void check_ucx(ucs_status_t status, const char* action);

}  // namespace tagline

// UCX, loaded when MPI starts and not with the program. Its constructors take over signals and may
// spend 0.4 s patching libc, and only variables that are set before they run can stop them.
// For the transport's source files only.
#pragma once

#include <ucm/api/ucm.h>
#include <ucp/api/ucp.h>
#include <ucs/async/async_fwd.h>
#include <ucs/config/global_opts.h>
#include <ucs/config/ini.h>
#include <ucs/config/parser.h>
#include <ucs/debug/log_def.h>
#include <uct/api/uct.h>

#include <string>

#include "runtime/base/shared_library.hpp"
#include "runtime/transport/ucx/imports.hpp"

// UCX exports these, and installs no header for them.
extern "C" {
void ucp_ep_disconnected(ucp_ep_h endpoint, int force);
ucs_status_t ucs_async_dispatch_handlers(int* descriptors, size_t count,
                                         ucs_event_set_types_t events);
void ucs_debug_cleanup(int on_error);
void ucs_debug_init();
void ucs_load_modules(const char* framework, const char* modules, void* once, unsigned flags);
unsigned long ucs_sys_get_ns(int kind);
unsigned long ucs_sys_get_proc_create_time(pid_t process);
int ucs_sys_ns_is_default(int kind);
}

namespace tagline {

struct Ucx : SharedLibrary {
  TAGLINE_SYMBOL(ini_parse);
  TAGLINE_SYMBOL(ucm_global_opts);
  TAGLINE_SYMBOL(ucp_am_send_nbx);
  TAGLINE_SYMBOL(ucp_atomic_op_nbx);
  TAGLINE_SYMBOL(ucp_cleanup);
  TAGLINE_SYMBOL(ucp_config_read);
  TAGLINE_SYMBOL(ucp_config_release);
  TAGLINE_SYMBOL(ucp_dt_create_generic);
  TAGLINE_SYMBOL(ucp_dt_destroy);
  TAGLINE_SYMBOL(ucp_ep_close_nbx);
  TAGLINE_SYMBOL(ucp_ep_create);
  TAGLINE_SYMBOL(ucp_ep_disconnected);
  TAGLINE_SYMBOL(ucp_ep_flush_nbx);
  TAGLINE_SYMBOL(ucp_ep_rkey_unpack);
  TAGLINE_SYMBOL(ucp_get_nbx);
  TAGLINE_SYMBOL(ucp_get_version_string);
  TAGLINE_SYMBOL(ucp_init_version);
  TAGLINE_SYMBOL(ucp_mem_map);
  TAGLINE_SYMBOL(ucp_mem_unmap);
  TAGLINE_SYMBOL(ucp_put_nbx);
  TAGLINE_SYMBOL(ucp_request_cancel);
  TAGLINE_SYMBOL(ucp_request_free);
  TAGLINE_SYMBOL(ucp_rkey_buffer_release);
  TAGLINE_SYMBOL(ucp_rkey_destroy);
  TAGLINE_SYMBOL(ucp_rkey_pack);
  TAGLINE_SYMBOL(ucp_tag_msg_recv_nbx);
  TAGLINE_SYMBOL(ucp_tag_probe_nb);
  TAGLINE_SYMBOL(ucp_tag_recv_nbx);
  TAGLINE_SYMBOL(ucp_tag_send_nbx);
  TAGLINE_SYMBOL(ucp_tag_send_sync_nbx);
  TAGLINE_SYMBOL(ucp_worker_arm);
  TAGLINE_SYMBOL(ucp_worker_create);
  TAGLINE_SYMBOL(ucp_worker_destroy);
  TAGLINE_SYMBOL(ucp_worker_get_address);
  TAGLINE_SYMBOL(ucp_worker_get_efd);
  TAGLINE_SYMBOL(ucp_worker_progress);
  TAGLINE_SYMBOL(ucp_worker_release_address);
  TAGLINE_SYMBOL(ucp_worker_set_am_recv_handler);
  TAGLINE_SYMBOL(ucs_async_dispatch_handlers);
  TAGLINE_SYMBOL(ucs_async_modify_handler);
  TAGLINE_SYMBOL(ucs_async_remove_handler);
  TAGLINE_SYMBOL(ucs_async_set_event_handler);
  TAGLINE_SYMBOL(ucs_config_parse_config_files);
  TAGLINE_SYMBOL(ucs_debug_cleanup);
  TAGLINE_SYMBOL(ucs_debug_init);
  TAGLINE_SYMBOL(ucs_global_opts_set_value);
  TAGLINE_SYMBOL(ucs_load_modules);
  TAGLINE_SYMBOL(ucs_log_push_handler);
  TAGLINE_SYMBOL(ucs_status_string);
  TAGLINE_SYMBOL(ucs_sys_get_ns);
  TAGLINE_SYMBOL(ucs_sys_get_proc_create_time);
  TAGLINE_SYMBOL(ucs_sys_ns_is_default);
  TAGLINE_SYMBOL(uct_component_query);
  TAGLINE_SYMBOL(uct_iface_open);
  TAGLINE_SYMBOL(uct_iface_set_am_handler);
  TAGLINE_SYMBOL(uct_query_components);
  TAGLINE_SYMBOL(uct_release_component_list);
};

inline constinit Ucx ucx{};

inline Imports libucs() { return Imports(ucx.ucs_status_string); }
inline Imports libuct() { return Imports(ucx.uct_iface_open); }
inline Imports libucp() { return Imports(ucx.ucp_cleanup); }

// For a call with a callback. Only the fields that op_attr_mask names are read, so the rest need
// not be cleared.
inline void describe_request(ucp_request_param_t& parameters, std::uint32_t fields,
                             void* user_data) {
  parameters.op_attr_mask = fields | UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA |
                            UCP_OP_ATTR_FIELD_MEMORY_TYPE;
  parameters.memory_type = UCS_MEMORY_TYPE_HOST;
  parameters.user_data = user_data;
}

// By anyone in this process.
bool is_ucx_loaded();

// Fills `ucx`, and gives the path of the library.
std::string load_ucx();

// Throws unless `status` is UCS_OK: "UCX could not ACTION: reason".
void check_ucx(ucs_status_t status, const char* action);

}  // namespace tagline

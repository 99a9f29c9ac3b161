#include "runtime/transport/ucx/wireup_workaround.hpp"

#include <cstring>

#include "runtime/transport/ucx/library.hpp"

namespace tagline {

void work_around_broken_wireup(uct_iface* interface) {
  if (strverscmp(ucx.ucp_get_version_string(), "1.19") >= 0) return;
  SharedLibrary library{ucx.handle};
  static const uct_pending_callback_t send_wireup =
      library.find<ucs_status_t(uct_pending_req_t*)>("ucp_wireup_msg_progress");
  static const uct_pending_purge_callback_t cancel =
      library.find<void(uct_pending_req_t*, void*)>("ucp_ep_err_pending_purge");
  static const uct_ep_pending_purge_func_t purge = interface->ops.ep_pending_purge;
  if (!send_wireup || !cancel) return;

  interface->ops.ep_pending_purge = [](uct_ep_h endpoint, uct_pending_purge_callback_t callback,
                                       void* argument) {
    const auto cancel_others = [](uct_pending_req_t* request, void* status) {
      if (request->func != send_wireup) cancel(request, status);
    };
    purge(endpoint, callback == cancel ? +cancel_others : callback, argument);
  };
}

}  // namespace tagline

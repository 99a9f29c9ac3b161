#include "runtime/transport/active_messages.hpp"

#include <memory>

#include "runtime/base/log.hpp"
#include "runtime/transport/ucx/library.hpp"

namespace tagline {
namespace {

// One id serves all types: the first byte of the data names the type.
constexpr unsigned am_id = 0;

struct OutgoingAm {
  std::string bytes;
  std::int64_t* unfinished_sends;  // Null for one that does not count.
};

void am_sent(void* ucx_request, ucs_status_t /*status*/, void* outgoing) {
  const std::unique_ptr<OutgoingAm> message(static_cast<OutgoingAm*>(outgoing));
  if (message->unfinished_sends) --*message->unfinished_sends;
  ucx.ucp_request_free(ucx_request);
}

// UCX may be working through the endpoint's queue when a flush ends, and then it must not be given
// more to send. So the marker goes by way of the inbox, under a type that no peer can use.
constexpr AmType marker_to_send = AmType::count;

struct WaitingMarker {
  std::vector<ActiveMessage>& inbox;
  ActiveMessage message;
};

void flushed(void* ucx_request, ucs_status_t status, void* waiting) noexcept {
  const std::unique_ptr<WaitingMarker> marker(static_cast<WaitingMarker*>(waiting));
  ucx.ucp_request_free(ucx_request);
  if (status == UCS_OK) or_die([&] { marker->inbox.push_back(std::move(marker->message)); });
}

}  // namespace

ActiveMessages::ActiveMessages(Worker& worker, Endpoints& endpoints, Activity& activity)
    : endpoints_(endpoints), activity_(activity) {
  ucp_am_handler_param_t handler{};
  handler.field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB |
                       UCP_AM_HANDLER_PARAM_FIELD_ARG | UCP_AM_HANDLER_PARAM_FIELD_FLAGS;
  handler.id = am_id;
  handler.flags = UCP_AM_FLAG_WHOLE_MSG;
  handler.arg = this;
  handler.cb = [](void* self, const void*, size_t, void* data, size_t length,
                  const ucp_am_recv_param_t* facts) {
    const std::string_view bytes(static_cast<const char*>(data), length);
    const auto type = bytes.empty() ? AmType::count : static_cast<AmType>(bytes.front());
    if (type == AmType::wake_up || type >= AmType::count) return UCS_OK;
    or_die([&] {
      static_cast<ActiveMessages*>(self)->arrive(
          {type, {facts->reply_ep}, std::string(bytes.substr(1))});
    });
    return UCS_OK;
  };
  check_ucx(ucx.ucp_worker_set_am_recv_handler(worker.handle(), &handler),
            "accept active messages");
}

void ActiveMessages::set_handler(AmType type, AmHandler* handler) {
  handlers_[static_cast<int>(type)] = handler;
  inbox_.insert(inbox_.begin(), std::make_move_iterator(unhandled_.begin()),
                std::make_move_iterator(unhandled_.end()));
  unhandled_.clear();
}

void ActiveMessages::arrive(ActiveMessage message) {
  if (message.type != AmType::escape) return inbox_.push_back(std::move(message));
  handlers_[static_cast<int>(AmType::escape)]->handle(message);
}

void ActiveMessages::dispatch() {
  for (ActiveMessage& message : std::exchange(inbox_, {})) {
    if (message.type == marker_to_send) {
      send(message.sender, AmType::watch, message.payload);
      continue;
    }
    if (message.type != AmType::watch) ++activity_.changes;
    if (AmHandler* handler = handlers_[static_cast<int>(message.type)]) {
      handler->handle(message);
    } else {
      unhandled_.push_back(std::move(message));
    }
  }
}

void ActiveMessages::send(ProcessId to, AmType type, std::string_view payload) {
  send(endpoints_.path_to(to), type, payload);
}

void ActiveMessages::send(ReturnPath to, AmType type, std::string_view payload) {
  const bool counts = type != AmType::watch;
  if (counts) ++activity_.changes;
  std::unique_ptr<OutgoingAm> message(
      new OutgoingAm{{static_cast<char>(type)}, counts ? &activity_.unfinished_sends : nullptr});
  message->bytes += payload;
  ucp_request_param_t parameters{};
  parameters.op_attr_mask =
      UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA | UCP_OP_ATTR_FIELD_FLAGS;
  // A return path takes a handshake the first time, which would hold the message back.
  const bool is_urgent = type == AmType::wake_up || type == AmType::escape;
  parameters.flags = UCP_AM_SEND_FLAG_EAGER | (is_urgent ? 0 : UCP_AM_SEND_FLAG_REPLY);
  parameters.cb.send = am_sent;
  parameters.user_data = message.get();
  void* request = ucx.ucp_am_send_nbx(to.endpoint, am_id, nullptr, 0, message->bytes.data(),
                                      message->bytes.size(), &parameters);
  if (!UCS_PTR_IS_PTR(request)) {
    return check_ucx(UCS_PTR_RAW_STATUS(request), "send an active message");
  }
  if (std::int64_t* unfinished = message.release()->unfinished_sends) ++*unfinished;
  ++activity_.starts;
}

void ActiveMessages::send_marker(ReturnPath to, std::string_view payload) {
  auto* marker = new WaitingMarker{inbox_, {marker_to_send, to, std::string(payload)}};
  ucp_request_param_t parameters{};
  parameters.op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA;
  parameters.cb.send = flushed;
  parameters.user_data = marker;
  void* request = ucx.ucp_ep_flush_nbx(to.endpoint, &parameters);
  ++activity_.starts;
  if (UCS_PTR_IS_PTR(request)) return;
  delete marker;
  if (!request) send(to, AmType::watch, payload);
}

}  // namespace tagline

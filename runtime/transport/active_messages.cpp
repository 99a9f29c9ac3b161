#include "runtime/transport/active_messages.hpp"

#include "runtime/base/log.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/transport/ucx/library.hpp"

#include "runtime/bootstrap/bootstrap.hpp"
namespace tagline {
namespace {

// One id serves all types: the first byte of the data names the type.
constexpr unsigned am_id = 0;

constexpr std::size_t longest_spare = 64 * 1024;

// A return path takes a handshake the first time, which would hold the message back.
bool has_return_path(AmType type) {
  return type == AmType::credit_request || type == AmType::channel_request ||
         type == AmType::cancel_request || type == AmType::file_pointer || type == AmType::watch;
}

// In the first byte, beside the type. The sender's ProcessName then comes next.
constexpr std::uint8_t is_signed = 0x80;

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
    const auto type =
        bytes.empty() ? AmType::count : static_cast<AmType>(bytes.front() & ~is_signed);
    if (type == AmType::wake_up || type >= AmType::count) return UCS_OK;
    or_die([&] {
      auto& messages = *static_cast<ActiveMessages*>(self);
      messages.arrive(messages.read(bytes, facts->reply_ep));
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

ActiveMessage ActiveMessages::read(std::string_view bytes, ucp_ep* reply_endpoint) const {
  const auto first = take<std::uint8_t>(bytes);
  ReturnPath sender{reply_endpoint};
  if (rarely((first & is_signed) != 0))
    sender = {nullptr, endpoints_.directory().find(take<ProcessName>(bytes)).value_or(-1)};
  return {static_cast<AmType>(first & ~is_signed), sender, std::string(bytes)};
}

// Both give no endpoint for a process that is dead, or seems so.
ReturnPath ActiveMessages::path_to(ProcessId process) {
  return {endpoints_.try_connect(process) ? endpoints_.peers()[process].endpoint : nullptr};
}

ReturnPath ActiveMessages::resolve(ReturnPath path, AmType type) {
  if (usually(path.process < 0)) return path;
  return type == AmType::watch ? endpoints_.try_path_to(path.process).value_or(ReturnPath{})
                               : path_to(path.process);
}

void ActiveMessages::arrive(ActiveMessage message) {
  AmHandler* handler = handlers_[static_cast<int>(message.type)];
  if (!handler || handler->preview(message)) inbox_.push_back(std::move(message));
}

void ActiveMessages::dispatch() {
  std::vector<ActiveMessage> arrivals = std::exchange(inbox_, std::move(spare_inbox_));
  for (ActiveMessage& message : arrivals) {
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
  arrivals.clear();
  spare_inbox_ = std::move(arrivals);
}

void ActiveMessages::send(ProcessId to, AmType type, std::string_view payload) {
  post(path_to(to), type, payload, nullptr);
}

void ActiveMessages::send(ProcessId to, AmType type, std::string_view payload,
                          const Object& token) {
  post(path_to(to), type, payload, &token);
}

void ActiveMessages::send(ReturnPath to, AmType type, std::string_view payload) {
  post(resolve(to, type), type, payload, nullptr);
}

void ActiveMessages::post(ReturnPath to, AmType type, std::string_view payload,
                          const Object* token) {
  if (rarely(!to.endpoint)) return;
  const bool tolerates_deaths = endpoints_.casualties().are_tolerated();
  const bool counts = type != AmType::watch;
  if (counts) ++activity_.changes;
  auto message = spare_outgoing_ ? std::move(spare_outgoing_) : std::make_unique<Outgoing>();
  const bool signs = rarely(tolerates_deaths) && has_return_path(type);
  message->bytes.assign(
      1, static_cast<char>(static_cast<std::uint8_t>(type) | (signs ? is_signed : 0)));
  if (signs)
    message->bytes += bytes_of(endpoints_.directory().name_of(endpoints_.directory().job().rank));
  message->bytes += payload;
  ucp_request_param_t parameters{};
  parameters.op_attr_mask =
      UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA | UCP_OP_ATTR_FIELD_FLAGS;
  parameters.flags =
      UCP_AM_SEND_FLAG_EAGER | (has_return_path(type) && !signs ? UCP_AM_SEND_FLAG_REPLY : 0);
  parameters.cb.send = [](void* ucx_request, ucs_status_t /*status*/, void* outgoing) {
    const std::unique_ptr<Outgoing> sent(static_cast<Outgoing*>(outgoing));
    if (sent->unfinished_sends) --*sent->unfinished_sends;
    if (sent->listed_in) sent->listed_in->erase(sent.get());
    ucx.ucp_request_free(ucx_request);
  };
  parameters.user_data = message.get();
  void* request = ucx.ucp_am_send_nbx(to.endpoint, am_id, nullptr, 0, message->bytes.data(),
                                      message->bytes.size(), &parameters);
  if (!UCS_PTR_IS_PTR(request)) {
    if (payload.size() <= longest_spare) spare_outgoing_ = std::move(message);
    // The search for deadlocks may well send to a process that has just exited.
    if (counts && !tolerates_deaths)
      check_ucx(UCS_PTR_RAW_STATUS(request), "send an active message");
    return;
  }
  Outgoing& queued = *message.release();
  queued.token = token;
  if (counts) queued.unfinished_sends = &++activity_.unfinished_sends;
  ++activity_.starts;
  if (!tolerates_deaths) return;
  queued.endpoint = to.endpoint;
  queued_.insert(&queued);
  queued.listed_in = &queued_;
}

void ActiveMessages::abandon(ucp_ep* endpoint) {
  for (Outgoing* queued : queued_) {
    if (queued->endpoint != endpoint) continue;
    queued->token = nullptr;
    if (queued->unfinished_sends) --*std::exchange(queued->unfinished_sends, nullptr);
  }
}

void ActiveMessages::send_marker(ReturnPath to, std::string_view payload) {
  to = resolve(to, AmType::watch);
  if (!to.endpoint) return;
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

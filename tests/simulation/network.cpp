#include "tests/simulation/network.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>

#include "runtime/base/settings.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/transport/activity.hpp"
#include "runtime/transport/ucx/library.hpp"
#include "runtime/transport/ucx/worker.hpp"

namespace tagline::simulation {
namespace {

constexpr std::string_view address_prefix = "model ";

struct ModelRequest {
  Posted posted;  // The room that UCX leaves at the front.
  ucp_request_param_t how;
  void* room = nullptr;
  std::size_t capacity = 0;
};

struct Packet {
  enum class Type : std::uint8_t { eager, ready_to_send, acknowledgement, active_message };

  Type type;
  int from;
  ucp_tag_t tag = 0;
  std::string copy;
  std::string_view original;  // Of a rendezvous, which has a request too.
  ModelRequest* send = nullptr;
};

struct ModelPort {
  Account* account = nullptr;  // Null unless the rank has joined.
  int host = 0;
  std::vector<Packet> arriving;
  std::vector<Packet> arrived;
  std::multimap<ucp_tag_t, Packet> unexpected;
  std::multimap<ucp_tag_t, ModelRequest*> posted;
  ucp_am_handler_param_t handler{};
  TrafficCounts counts;
  std::vector<int> peers;
};

ucp_ep_h endpoint_to(int rank) { return reinterpret_cast<ucp_ep_h>(std::intptr_t{rank} + 1); }

int rank_behind(ucp_ep_h endpoint) {
  return static_cast<int>(reinterpret_cast<std::intptr_t>(endpoint) - 1);
}

bool is_contiguous(const ucp_request_param_t& how) {
  return (how.op_attr_mask & UCP_OP_ATTR_FIELD_DATATYPE) == 0;
}

ModelRequest* make_request(const ucp_request_param_t& how) {
  auto* request = new ModelRequest{};
  request->how.cb = how.cb;
  request->how.user_data = how.user_data;
  return request;
}

}  // namespace

struct Network::Model {
  static inline constinit Model* instance = nullptr;

  ModelPort& here() { return ports[current]; }

  void post(int to, Packet packet) {
    const Charging to_nobody(nullptr);
    if (ports[to].arriving.empty()) reached.push_back(to);
    ports[to].arriving.push_back(std::move(packet));
  }

  void* send(Packet::Type type, int to, ucp_tag_t tag, std::string_view bytes,
             const ucp_request_param_t& how) {
    const bool waits = type == Packet::Type::ready_to_send && ports[to].account;
    ModelRequest* request = waits ? make_request(how) : nullptr;
    const Charging to_nobody(nullptr);
    ++here().counts.messages;
    here().counts.bytes += std::ssize(bytes);
    if (ports[to].host != here().host) ++here().counts.messages_to_other_hosts;
    here().peers.push_back(to);
    if (!ports[to].account) return nullptr;
    ports[to].peers.push_back(current);
    post(to, {type, current, tag, waits ? "" : std::string(bytes), bytes, request});
    return request;
  }

  void complete(ModelRequest& receive, const Packet& packet) {
    const std::string_view bytes = packet.send ? packet.original : packet.copy;
    const bool fits = bytes.size() <= receive.capacity;
    if (fits) bytes.copy(static_cast<char*>(receive.room), bytes.size());
    if (packet.send)
      post(packet.from,
           {.type = Packet::Type::acknowledgement, .from = current, .send = packet.send});
    const ucp_tag_recv_info_t facts{packet.tag, bytes.size()};
    receive.how.cb.recv(&receive, fits ? UCS_OK : UCS_ERR_MESSAGE_TRUNCATED, &facts,
                        receive.how.user_data);
  }

  void* receive(void* room, std::size_t capacity, ucp_tag_t tag, const ucp_request_param_t& how) {
    ModelRequest* request = make_request(how);
    request->room = room;
    request->capacity = capacity;
    // Where some ranks are missing, all communicators have the world's ranks.
    const std::size_t source = Envelope{tag}.context() & (std::bit_ceil(ports.size()) - 1);
    const auto oldest = here().unexpected.lower_bound(tag);
    if (joined < ports.size() && !ports.at(source).account) {
      std::fill_n(static_cast<char*>(room), capacity, 0);
      const ucp_tag_recv_info_t facts{tag, capacity};
      how.cb.recv(request, UCS_OK, &facts, how.user_data);
    } else if (oldest != here().unexpected.end() && oldest->first == tag) {
      const Packet packet = std::move(here().unexpected.extract(oldest).mapped());
      here().account->add(-std::ssize(packet.copy));
      complete(*request, packet);
    } else {
      const Charging to_nobody(nullptr);
      here().posted.emplace(tag, request);
    }
    return request;
  }

  void deliver(Packet& packet) {
    ModelPort& port = here();
    const auto oldest = port.posted.lower_bound(packet.tag);
    if (packet.type == Packet::Type::acknowledgement) {
      packet.send->how.cb.send(packet.send, UCS_OK, packet.send->how.user_data);
    } else if (packet.type == Packet::Type::active_message) {
      const ucp_am_recv_param_t facts{.reply_ep = endpoint_to(packet.from)};
      port.handler.cb(port.handler.arg, nullptr, 0, packet.copy.data(), packet.copy.size(), &facts);
    } else if (oldest != port.posted.end() && oldest->first == packet.tag) {
      complete(*port.posted.extract(oldest).mapped(), packet);
    } else {
      port.account->add(std::ssize(packet.copy));
      const Charging to_nobody(nullptr);
      port.unexpected.emplace(packet.tag, std::move(packet));
    }
  }

  void cancel(ModelRequest* request) {
    if (std::erase_if(here().posted, [&](const auto& one) { return one.second == request; }) > 0)
      request->how.cb.recv(request, UCS_ERR_CANCELED, nullptr, request->how.user_data);
  }

  static void stand_in_for_ucx();

  std::vector<ModelPort> ports;
  std::int64_t least_rendezvous;
  std::vector<int> reached;
  std::size_t joined = 0;
  int current = 0;
};

void Network::Model::stand_in_for_ucx() {
  ucx.ucp_ep_create = [](ucp_worker_h, const ucp_ep_params_t* parameters, ucp_ep_h* endpoint) {
    const auto* address = reinterpret_cast<const char*>(parameters->address);
    int rank = instance->current;
    if (std::string_view(address, address_prefix.size()) == address_prefix)
      std::memcpy(&rank, address + address_prefix.size(), sizeof rank);
    *endpoint = endpoint_to(rank);
    return UCS_OK;
  };
  ucx.ucp_tag_send_nbx = [](ucp_ep_h to, const void* data, std::size_t bytes, ucp_tag_t tag,
                            const ucp_request_param_t* how) {
    if (!is_contiguous(*how)) return UCS_STATUS_PTR(UCS_ERR_UNSUPPORTED);
    const bool is_eager = std::cmp_less(bytes, instance->least_rendezvous);
    return instance->send(is_eager ? Packet::Type::eager : Packet::Type::ready_to_send,
                          rank_behind(to), tag, {static_cast<const char*>(data), bytes}, *how);
  };
  ucx.ucp_am_send_nbx = [](ucp_ep_h to, unsigned, const void*, std::size_t, const void* data,
                           std::size_t bytes, const ucp_request_param_t* how) {
    return instance->send(Packet::Type::active_message, rank_behind(to), 0,
                          {static_cast<const char*>(data), bytes}, *how);
  };
  ucx.ucp_tag_recv_nbx = [](ucp_worker_h, void* room, std::size_t bytes, ucp_tag_t tag,
                            ucp_tag_t mask, const ucp_request_param_t* how) {
    if (!is_contiguous(*how) || ~mask != 0) return UCS_STATUS_PTR(UCS_ERR_UNSUPPORTED);
    return instance->receive(room, bytes, tag, *how);
  };
  ucx.ucp_worker_progress = [](ucp_worker_h) {
    std::vector<Packet> arrived = std::exchange(instance->here().arrived, {});
    for (Packet& packet : arrived) instance->deliver(packet);
    return static_cast<unsigned>(arrived.size());
  };
  ucx.ucp_worker_set_am_recv_handler = [](ucp_worker_h, const ucp_am_handler_param_t* handler) {
    instance->here().handler = *handler;
    return UCS_OK;
  };
  ucx.ucp_request_cancel = [](ucp_worker_h, void* request) {
    instance->cancel(static_cast<ModelRequest*>(request));
  };
  ucx.ucp_request_free = [](void* request) { delete static_cast<ModelRequest*>(request); };
}

Network::Network(int ranks, const Placement& placement, std::int64_t least_rendezvous)
    : model_(new Model{std::vector<ModelPort>(ranks), least_rendezvous}) {
  worker();
  Model::instance = model_.get();
  Model::stand_in_for_ucx();
  for (int rank = 0; rank < ranks; ++rank) model_->ports[rank].host = placement.host_of(rank);
}

Network::~Network() = default;

// With no transport but to itself, it opens no port, and ranks make no channels.
Worker& Network::worker() {
  static Worker* const only = [] {
    setenv("UCX_TLS", "self", 1);
    return new Worker(Job(), Settings(), {});
  }();
  return *only;
}

std::string Network::address_of(int rank) {
  return text(address_prefix, bytes_of(rank), Locality{}.write({}));
}

void Network::join(int rank, Account& account) {
  model_->ports[rank].account = &account;
  ++model_->joined;
}

void Network::switch_to(int rank) { model_->current = rank; }

std::vector<int> Network::end_round() {
  for (const int rank : model_->reached) {
    ModelPort& port = model_->ports[rank];
    if (port.arrived.empty()) std::swap(port.arrived, port.arriving);
    std::ranges::move(port.arriving, std::back_inserter(port.arrived));
    port.arriving.clear();
  }
  return std::exchange(model_->reached, {});
}

TrafficCounts Network::take_counts(int rank) {
  ModelPort& port = model_->ports[rank];
  std::vector<int> peers = std::exchange(port.peers, {});
  std::ranges::sort(peers);
  port.counts.peers = std::unique(peers.begin(), peers.end()) - peers.begin();
  return std::exchange(port.counts, {});
}

}  // namespace tagline::simulation

// Several senders and one receiver in one process, over a model network that delays each link at
// will.
#include "runtime/transport/flow_control.hpp"

#include <random>

#include "tests/support/catch.hpp"

using namespace tagline;

namespace {

constexpr std::int64_t backlog_limit = 1 << 20;

using Link = std::deque<std::function<void()>>;

// A return path is the address of the port that sent the request.
struct ModelPort final : AmPort {
  void set_handler(AmType /*type*/, AmHandler* one) override { handler = one; }
  void send(ProcessId /*to*/, AmType type, std::string_view payload) override {
    post(outward, *receiver, {type, {reinterpret_cast<ucp_ep*>(this)}, std::string(payload)});
  }
  void send(ReturnPath to, AmType type, std::string_view payload) override {
    auto& sender = *reinterpret_cast<ModelPort*>(to.endpoint);
    post(sender.inward, sender, {type, {}, std::string(payload)});
  }
  static void post(Link& link, ModelPort& to, ActiveMessage message) {
    link.emplace_back([&to, one = std::move(message)]() mutable { to.handler->handle(one); });
  }

  AmHandler* handler = nullptr;
  ModelPort* receiver = nullptr;
  Link outward;
  Link inward;
};

// Its envelopes count its messages.
struct ModelSender final : Transfer {
  explicit ModelSender(ModelPort& receiver) {
    port.receiver = &receiver;
    peers[0].credits = credit_window;
  }
  void completed() noexcept override {}

  void send(std::int64_t bytes) {
    const Send message{0, {sent++}, nullptr, bytes};
    if (SendCredits::try_spend(peers[0], bytes) || credits.borrow_or_hold(message, *this)) {
      start(message);
    }
  }
  void start(const Send& message) {
    REQUIRE(message.envelope.bits == started++);
    pinned += pinned_by(message.bytes);
    port.outward.emplace_back([this, message] { unreceived.push_back(message.bytes); });
  }

  ModelPort port;
  Peers peers{0, 1};
  SendCredits credits{port, peers, [this](const Send& held, Transfer&) { start(held); }};
  std::uint64_t sent = 0;
  std::uint64_t started = 0;
  std::int64_t pinned = 0;
  std::deque<std::int64_t> unreceived;
};

struct FlowModel {
  explicit FlowModel(int count) {
    for (int i = 0; i < count; ++i) senders.emplace_back(port);
  }

  static bool deliver_one(Link& link) {
    if (link.empty()) return false;
    const auto arrive = std::move(link.front());
    link.pop_front();
    arrive();
    return true;
  }
  bool receive_one(ModelSender& from) {
    if (from.unreceived.empty()) return false;
    backlog.consume(from.unreceived.front());
    from.pinned -= pinned_by(from.unreceived.front());
    from.unreceived.pop_front();
    return true;
  }
  // Until nothing moves any more.
  void settle(const std::function<bool(ModelSender&)>& receiver_step) {
    for (bool moved = true; std::exchange(moved, false);) {
      for (ModelSender& sender : senders) {
        moved |= receiver_step(sender);
        moved |= deliver_one(sender.port.outward);
        moved |= deliver_one(sender.port.inward);
      }
    }
  }

  ModelPort port;
  Backlog backlog{port, backlog_limit};
  std::deque<ModelSender> senders;
};

}  // namespace

TEST_CASE("a slow receiver's backlog is bounded, and every message comes, in order") {
  const unsigned seed = GENERATE(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
  INFO("seed " << seed);
  std::mt19937 random(seed);
  constexpr std::int64_t lengths[] = {0, 8, 1024, 1025, 100'000, rendezvous_bytes - 1, 1 << 30};
  const int count = 1 + static_cast<int>(seed % 4);
  FlowModel model(count);
  std::discrete_distribution<int> action{6, 6, 2, 2, 1.0 + seed % 3};
  bool has_held = false;
  for (int step = 0; step < 20'000; ++step) {
    ModelSender& sender = model.senders[random() % count];
    switch (action(random)) {
      case 0: sender.send(lengths[random() % std::size(lengths)]); break;
      case 1: FlowModel::deliver_one(sender.port.outward); break;
      case 2: FlowModel::deliver_one(sender.port.inward); break;
      case 3: model.backlog.grant_if_short(); break;
      default: model.receive_one(sender);
    }
    has_held |= sender.credits.holds_any();
    std::int64_t pinned = 0;
    for (const ModelSender& one : model.senders) pinned += one.pinned;
    // At its last grant a sender had one window unannounced, and the grant allowed it one more.
    REQUIRE(pinned <= backlog_limit + std::int64_t{2} * count * credit_window);
  }
  CHECK(has_held);
  model.settle([&](ModelSender& sender) {
    const bool moved = model.receive_one(sender);
    model.backlog.grant_if_short();
    return moved;
  });
  for (const ModelSender& sender : model.senders) {
    CHECK(sender.started == sender.sent);
    CHECK(sender.pinned == 0);
  }
}

TEST_CASE("a receiver that wants the last message first gets it") {
  FlowModel model(1);
  ModelSender& sender = model.senders.front();
  for (int i = 0; i < 1000; ++i) sender.send(100'000);
  model.settle([&](ModelSender&) { return model.backlog.grant_if_short(), false; });
  REQUIRE(sender.credits.held().size() == 1000 - sender.unreceived.size());
  REQUIRE(sender.credits.holds_any());
  model.settle([&](ModelSender&) { return model.backlog.grant(), false; });
  CHECK(sender.unreceived.size() == 1000);
}

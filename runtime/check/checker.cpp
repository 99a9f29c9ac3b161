// The observer that hands the program's operations to the checks, and the hooks of hooks.hpp.
#include <list>

#include "runtime/base/lasting.hpp"
#include "runtime/base/log.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/base/text_file.hpp"
#include "runtime/check/hooks.hpp"
#include "runtime/check/leaks.hpp"
#include "runtime/check/messages.hpp"
#include "runtime/check/threads.hpp"
#include "runtime/check/windows.hpp"

namespace tagline::check {
namespace {

using observe::Operation;

// What the checks keep of an operation, from its beginning.
struct Tracked final : Object, Pooled {
  explicit Tracked(Site& where) : site(where), buffers(where) {}

  Site& site;
  BufferUse buffers;
  Ref<PostedReceive> receive;
  std::optional<std::list<const Site*>::iterator> among_requests;
  bool lasts_for_epoch = false;
};

Tracked* tracked_of(const Operation& operation) {
  return static_cast<Tracked*>(operation.note.get());
}

// `peers` is empty unless it is a neighbourhood's, where the blocks of null processes do not count.
void add_blocks(Footprint& footprint, const observe::Collective::Side& side,
                std::span<const int> peers) {
  if (side.count == 0) return;
  if (side.blocks.are_equal() && peers.empty()) {
    const Buffer first = side.blocks[0];
    return footprint.add({first.base, first.count * side.count, first.type});
  }
  for (int i = 0; i < side.count; ++i) {
    if (peers.empty() || peers[i] != null_process) footprint.add(side.blocks[i]);
  }
}

void add_buffers(BufferUse& use, const Comm& comm, const observe::Collective& collective) {
  const bool has_neighbours = collective.kind == coll::Kind::neighbor_allgather ||
                              collective.kind == coll::Kind::neighbor_alltoall;
  const std::span<const int> none;
  add_blocks(use.read, collective.sent, has_neighbours ? comm.topology->destinations() : none);
  add_blocks(use.written, collective.received, has_neighbours ? comm.topology->sources() : none);
  if (!collective.is_in_place) return;
  // A scatter's root leaves its own block as it is, and any other call may overwrite all.
  if (collective.kind == coll::Kind::scatter || collective.kind == coll::Kind::scatterv) {
    use.written = {};
  } else {
    if (collective.kind == coll::Kind::reduce_scatter || use.written.is_empty())
      use.written = use.read;
    use.read = {};
  }
}

class Checker final : public observe::Observer, public AmHandler {
 public:
  void call_failed() {
    if (!latest_ || latest_thread_ != pthread_self()) return;
    lose_sends(*latest_);
    if (std::holds_alternative<observe::WindowAccess>(latest_->action)) {
      windows.end_access(*latest_, true);
      tracked_of(*latest_)->buffers.forget();
    }
  }

  static void lose_sends(const Operation& operation) {
    const auto* send = std::get_if<observe::Send>(&operation.action);
    if (send && tracked_of(operation) && CommState::of(*operation.comm))
      Messages::lose_send(*operation.comm, *send, tracked_of(operation)->site);
  }

  void check_requests_completed() const {
    if (requests_.empty()) return;
    accuse(text(counted(static_cast<std::int64_t>(requests_.size()), "request"),
                " never completed; use MPI_Wait, or MPI_Cancel before that"),
           {own_part(*requests_.front(), requests_.size() > 1 ? "began the first" : "began it")});
  }

  Services* services = nullptr;
  int world_users = 0;  // Of Progress::threaded_users, those that are no session.
  Messages messages;
  Collectives collectives;
  Windows windows{collectives};
  Threads threads;
  Leaks leaks;
  std::map<const Object*, Ref<PostedReceive>> claims;
  Ref<PostedReceive> next_claim;

 private:
  void entered(const observe::Call& call) noexcept override {
    or_die([&] {
      threads.entered(call, services && services->progress.threaded_users > world_users);
    });
  }

  void left(const observe::Call& call) noexcept override {
    threads.left(call);
    if (latest_thread_ == pthread_self()) latest_ = nullptr;
  }

  static void forbid_buffering(Operation& send, const Site& site) {
    if (!site.is_excused) send.delivery = Delivery::synchronous;
  }

  void prepared(const observe::Call& call, Operation& operation) override {
    Site& site = standing().sites.own(call.function, call.site);
    if (std::holds_alternative<observe::Send>(operation.action)) forbid_buffering(operation, site);
    if (const auto* collective = std::get_if<observe::Collective>(&operation.action))
      collectives.call(*operation.comm, operation.form, *collective, site);
  }

  void began(const observe::Call& /*call*/, Operation& operation) override {
    auto tracked =
        make<Tracked>(standing().sites.own(operation.origin.function, operation.origin.site));
    operation.note = tracked;
    std::visit([&](const auto& action) { begin(operation, action, *tracked); }, operation.action);
    if (operation.form == observe::Form::blocking || tracked->site.is_excused) return;
    tracked->among_requests = requests_.insert(requests_.end(), &tracked->site);
  }

  static void use_buffers(const Operation& operation, Tracked& tracked) {
    tracked.buffers.check();
    if (operation.form != observe::Form::blocking) tracked.buffers.hold();
  }

  void begin(Operation& operation, const observe::Send& send, Tracked& tracked) {
    // Partitions are filled while their request is active, and are matched apart from messages.
    if (send.mode == observe::Mode::partitioned) return;
    forbid_buffering(operation, tracked.site);
    if (send.mode != observe::Mode::replaced) tracked.buffers.read.add(send.data);
    use_buffers(operation, tracked);
    note_latest(operation);
    if (CommState::of(*operation.comm)) Messages::send(*operation.comm, send, tracked.site);
  }

  void begin(Operation& operation, const observe::Receive& receive, Tracked& tracked) {
    if (receive.mode == observe::Mode::partitioned) return;
    tracked.buffers.written.add(receive.room);
    const bool follows_send = latest_ && latest_->next.get() == &operation;
    if (follows_send && tracked_of(*latest_)->buffers.read.overlaps(tracked.buffers.written))
      accuse("a call's send and receive buffers overlap; use MPI_Sendrecv_replace",
             {own_part(tracked.site, "")});
    use_buffers(operation, tracked);
    if (!CommState::of(*operation.comm)) return;
    tracked.receive = receive.mode == observe::Mode::matched
                          ? std::move(next_claim)
                          : messages.post(operation.comm->pattern_from(receive.source, receive.tag),
                                          tracked.site);
    tracked.receive->site = &tracked.site;
  }

  void begin(Operation& operation, const observe::Collective& collective, Tracked& tracked) {
    add_buffers(tracked.buffers, *operation.comm, collective);
    // Counts that differ explain more than the overrun that follows from them.
    if (operation.form != observe::Form::persistent)
      collectives.call(*operation.comm, operation.form, collective, tracked.site);
    use_buffers(operation, tracked);
  }

  void begin(Operation& operation, const observe::WindowAccess& access, Tracked& tracked) {
    tracked.buffers.read.add(access.data);
    tracked.buffers.written.add(access.result);
    tracked.buffers.check();
    note_latest(operation);
    tracked.lasts_for_epoch = windows.access(operation, tracked.site, tracked.buffers);
    if (tracked.lasts_for_epoch) tracked.buffers.hold();
  }

  static void begin(Operation& operation, const observe::FileAccess& access, Tracked& tracked) {
    (access.writes ? tracked.buffers.read : tracked.buffers.written).add(access.data);
    use_buffers(operation, tracked);
  }

  void ended(const observe::Call& /*call*/, Operation& operation,
             const Status& status) noexcept override {
    Tracked* tracked = tracked_of(operation);
    if (!tracked) return;
    or_die([&] {
      leave_requests(*tracked);
      if (tracked->lasts_for_epoch) {
        if (operation.form == observe::Form::blocking) return;
        windows.end_access(operation, false);
      }
      tracked->buffers.release();
      if (tracked->receive)
        messages.complete(*tracked->receive, *operation.comm,
                          std::get<observe::Receive>(operation.action).room, status);
    });
  }

  void abandoned(const observe::Call& /*call*/, Operation& operation) noexcept override {
    Tracked* tracked = tracked_of(operation);
    if (!tracked) return;
    leave_requests(*tracked);
    if (!tracked->lasts_for_epoch) tracked->buffers.forget();
    if (tracked->receive) or_die([&] { messages.lose_receive(*tracked->receive); });
  }

  void handle(ActiveMessage& message) override {
    const std::optional<ControlMessage> control = parse_control(message.payload);
    if (!control) return;
    switch (control->topic) {
      case Topic::send:
      case Topic::lost_send: return messages.read(*control);
      case Topic::collective: return collectives.read(*control);
      case Topic::accesses:
      case Topic::start: return windows.read(*control);
      case Topic::leaks: return leaks.read(*control);
    }
  }

  void note_latest(Operation& operation) {
    latest_ = &operation;
    latest_thread_ = pthread_self();
  }

  void leave_requests(Tracked& tracked) {
    if (tracked.among_requests) requests_.erase(*tracked.among_requests);
    tracked.among_requests.reset();
  }

  std::list<const Site*> requests_;  // Of those that are active, the oldest first.
  // The send or window access of the call that a thread is in.
  Ref<Operation> latest_;
  pthread_t latest_thread_{};
};

Checker& checker() { return lasting<Checker>(); }

}  // namespace

void start(Services& services, int job_size, void (*abort)(int status)) {
  standing().self = services.self;
  standing().job_size = job_size;
  standing().abort = abort;
  p2p::is_buffering_off = true;
  checker().services = &services;
  services.progress.transport().active_messages.set_handler(AmType::check, &checker());
  standing().excused = split(services.settings.text(Setting::check_ignore), ',');
  for (std::string& name : standing().excused) name = trimmed(name);
  if (!std::exchange(is_on, true)) observe::add(checker());
}

void stop() { checker().services = nullptr; }

void limit_threads(const char* level, bool is_funneled, bool is_serialized) {
  checker().world_users = is_funneled || is_serialized ? 0 : 1;
  checker().threads.limit(level, is_funneled, is_serialized);
}

void finishing(bool do_all_take_part) {
  checker().check_requests_completed();
  if (do_all_take_part) checker().leaks.tell_next_rank(*checker().services);
}

void finished() {
  checker().messages.check_all_received();
  checker().collectives.check_all_called();
  checker().leaks.list();
  checker().threads = {};
}

void made(const Object& object, const char* noun) { checker().leaks.made(object, noun); }
void freed(const Object& object) { checker().leaks.freed(object); }

void call_failed() {
  or_die([] { checker().call_failed(); });
}

void cancelling(const Request& request) {
  if (const Object* operation = request.observation())
    Checker::lose_sends(static_cast<const Operation&>(*operation));
}

void claimed(const Object& message, Comm& comm, const Status& status) {
  if (!CommState::of(comm)) return;
  checker().claims[&message] = checker().messages.post(comm.pattern_from(status.source, status.tag),
                                                       standing().sites.current());
}

void receiving(const Object& message) {
  if (const auto claim = checker().claims.extract(&message)) checker().next_claim = claim.mapped();
}

void exposed(rma::Window& window, const void* base, std::int64_t size) {
  const auto start = reinterpret_cast<std::uintptr_t>(base);
  checker().windows.exposed(window, {start, start + size});
}

void detached(rma::Window& window, const void* base) {
  checker().windows.detached(window, reinterpret_cast<std::uintptr_t>(base));
}

void fence(rma::Window& window, Assertions assertions) {
  checker().windows.fence(window, assertions);
}
void complete(rma::Window& window) { checker().windows.complete(window); }
void free(rma::Window& window) { checker().windows.free(window); }

void posted(rma::Window& window, const Group& origins, Assertions assertions) {
  checker().windows.posted(window, origins, assertions);
}

void started(rma::Window& window, const Group& targets, Assertions assertions) {
  checker().windows.started(window, targets, assertions);
}

void flushed(rma::Window& window, int rank, bool is_at_target) {
  if (rank != null_process) checker().windows.flushed(window, rank, is_at_target);
}

}  // namespace tagline::check

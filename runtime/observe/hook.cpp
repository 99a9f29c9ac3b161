#include "runtime/observe/hook.hpp"

#include <map>
#include <span>

#include "runtime/base/caller.hpp"
#include "runtime/base/engine_lock.hpp"
#include "runtime/base/lasting.hpp"
#include "runtime/base/log.hpp"
#include "runtime/io/file.hpp"
#include "runtime/observe/observer.hpp"

namespace tagline::observe {
namespace {

struct Frame {
  Call call;
  std::uintptr_t stack_pointer;
  Operation* operations;  // Owned. Those that it has announced, and that no request has taken.
  Status status;
};

struct ThreadCalls {
  static constexpr int deepest = 8;  // Calls below that are taken for part of the one above.

  Frame* current;  // Null outside any call, and in one that began before there were observers.
  int depth;
  int number;
  Frame frames[deepest];
};

// A thread_local of a shared library would cost more than all the rest. A thread that gets the
// address of one that has ended gets its number too.
constinit const void* recent_thread = nullptr;
constinit ThreadCalls* recent_calls = nullptr;

[[gnu::noinline]] ThreadCalls& find_thread_calls() noexcept {
  auto& all = lasting<std::map<const void*, ThreadCalls>>();
  recent_thread = __builtin_thread_pointer();
  const int number = static_cast<int>(all.size());
  if (!all.contains(recent_thread)) or_die([&] { all[recent_thread].number = number; });
  return *(recent_calls = &all.find(recent_thread)->second);
}

ThreadCalls& thread_calls() {
  return usually(recent_thread == __builtin_thread_pointer()) ? *recent_calls : find_thread_calls();
}

constexpr int most_observers = 4;
constinit Observer* observer_list[most_observers] = {};
constinit std::size_t observer_count = 0;
constinit std::int64_t operations_begun = 0;

std::span<Observer* const> observers() { return {observer_list, observer_count}; }

Frame* current_frame() { return thread_calls().current; }

Operation* operations_of(const Request& request) {
  return static_cast<Operation*>(request.observation());
}

void begin_operation(const Call& call, Operation& operation) {
  operation.is_active = true;
  operation.order = ++operations_begun;
  for (Observer* observer : observers()) observer->began(call, operation);
}

// Calls `tell(observer, operation)` for each in the list that is active.
template <class Tell>
void deactivate(Operation* first, const Tell& tell) {
  for (Operation* operation = first; operation; operation = operation->next.get()) {
    if (!std::exchange(operation->is_active, false)) continue;
    for (Observer* observer : observers()) tell(*observer, *operation);
  }
}

void end_operations(const Call& call, Operation* first, const Status& status) {
  deactivate(first, [&](Observer& observer, Operation& operation) {
    const bool is_receive = std::holds_alternative<Receive>(operation.action);
    observer.ended(call, operation, is_receive ? status : Status{});
  });
}

void pop_frame(ThreadCalls& calls) {
  if (calls.depth <= ThreadCalls::deepest) {
    Frame& frame = *calls.current;
    if (Operation* operations = std::exchange(frame.operations, nullptr)) {
      end_operations(frame.call, operations, frame.status);
      operations->release();
    }
    for (Observer* observer : observers()) observer->left(frame.call);
    calls.current = calls.depth > 1 ? &frame - 1 : nullptr;
  }
  --calls.depth;
}

// An error handler may have left calls by longjmp().
[[gnu::noinline]] void pop_stale_frames(ThreadCalls& calls, std::uintptr_t stack_pointer) {
  while (calls.current && calls.current->stack_pointer <= stack_pointer) pop_frame(calls);
}

// Null in a call that is not observed.
template <class What, class... Keepsakes>
[[gnu::flatten]] const Operation* add_operation(Comm& comm, Form form, What&& what,
                                                const Keepsakes*... keepsakes) {
  Frame* frame = current_frame();
  if (!frame) return nullptr;
  auto owned = make<Operation>(frame->call, comm, form, std::forward<What>(what));
  Operation& operation = *owned;
  Ref<const Object>* place = operation.keepsakes;
  ((*place++ = keepsakes), ...);
  if (frame->operations) {
    frame->operations->next = std::move(owned);
  } else {
    frame->operations = owned.detach();
  }
  if (form == Form::persistent) {
    for (Observer* observer : observers()) observer->prepared(frame->call, operation);
  } else {
    begin_operation(frame->call, operation);
  }
  return &operation;
}

template <class Used>
void tell_of_use(const Used& used) {
  const Frame* frame = current_frame();
  if (!frame) return;
  for (Observer* observer : observers()) observer->uses(frame->call, used);
}

class FinishedRequest final : public Request {
 public:
  explicit FinishedRequest(Comm& comm) : Request(&comm) { start(); }

  void collect(Status& /*status*/) override {}
  void describe(Needs& /*needs*/) const override {}

 private:
  void begin() override { complete(); }
};

class IdleRelay final : public IdleObserver {
  void idled(const Idleness& idleness) noexcept override {
    const Frame* frame = current_frame();
    if (!frame) return;
    for (Observer* observer : observers()) observer->idled(frame->call, idleness);
  }
};

constinit IdleRelay idle_relay;

}  // namespace

void add(Observer& observer) {
  TAGLINE_ASSERT(observer_count < most_observers);
  observer_list[observer_count++] = &observer;
  idle_observer = &idle_relay;
  if (!std::exchange(is_on, true)) engine_lock.close_fast_paths();
}

[[gnu::noinline]] void enter(const char* function) noexcept {
  ThreadCalls& calls = thread_calls();
  const auto stack_pointer = reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa());
  if (rarely(calls.current)) pop_stale_frames(calls, stack_pointer);
  const int depth = calls.depth++;
  if (depth >= ThreadCalls::deepest) return;
  const void* site = find_caller_quickly(
      reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)), stack_pointer);
  Frame& frame = *(calls.current = &calls.frames[depth]);
  frame = {{function, site, calls.number, depth}, stack_pointer, nullptr, {}};
  for (Observer* observer : observers()) observer->entered(frame.call);
}

[[gnu::flatten]] void leave() noexcept {
  if (ThreadCalls& calls = thread_calls(); calls.depth > 0) pop_frame(calls);
}

void use(const rma::Window& window) noexcept { tell_of_use(window); }
void use(const io::File& file) noexcept { tell_of_use(file); }

void note_status(const Status& status) noexcept {
  if (Frame* frame = current_frame()) frame->status = status;
}

const Call* current_call() {
  const Frame* frame = current_frame();
  return frame ? &frame->call : nullptr;
}

void control(int level) {
  for (Observer* observer : observers()) observer->controlled(level);
}

Delivery announce(Comm& comm, Form form, p2p::Outgoing message, Mode mode) {
  if (message.destination == null_process) return Delivery::standard;
  const Operation* send = add_operation(comm, form, Send{message, mode}, message.data.type);
  return send ? send->delivery : Delivery::standard;
}

void announce(Comm& comm, Form form, p2p::Incoming message, Mode mode) {
  if (message.source == null_process) return;
  add_operation(comm, form, Receive{message, mode}, message.room.type);
}

void announce(Comm& comm, Form form, Collective collective) {
  const Datatype* sent = collective.sent.blocks.type();
  const Datatype* received = collective.received.blocks.type();
  const Op* op = collective.op;
  add_operation(comm, form, std::move(collective), sent, received, op);
}

void announce(Comm& comm, Form form, const WindowAccess& access) {
  add_operation(comm, form, access, access.data.type, access.result.type, access.place.type);
}

void announce(Comm& comm, Form form, const FileAccess& access) {
  add_operation(comm, form, access, access.data.type, access.file);
}

[[gnu::flatten]] Ref<Request> attach(Request* request) {
  Frame* frame = current_frame();
  if (!frame || !frame->operations) return request;
  Ref<Request> taker = request ? request : new FinishedRequest(*frame->operations->comm);
  taker->set_observation(std::exchange(frame->operations, nullptr));
  return taker;
}

void restart(Request& request) {
  if (const Frame* frame = current_frame()) begin_operation(frame->call, *operations_of(request));
}

[[gnu::flatten]] void collect(Request& request, Status& status) {
  const auto tell = [&] {
    if (const Frame* frame = current_frame())
      end_operations(frame->call, operations_of(request), status);
  };
  try {
    request.collect(status);
  } catch (...) {
    tell();
    throw;
  }
  tell();
}

[[gnu::flatten]] void forget(Request& request) noexcept {
  Operation* operations = operations_of(request);
  if (const Frame* frame = current_frame()) {
    deactivate(operations, [&](Observer& observer, Operation& operation) {
      observer.abandoned(frame->call, operation);
    });
  }
  request.set_observation(nullptr);
  operations->release();
}

}  // namespace tagline::observe

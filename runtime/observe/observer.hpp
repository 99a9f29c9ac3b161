// What the profile, the trace and the checks see of a program: its calls, and their operations.
#pragma once

#include <cstdint>
#include <variant>

#include "runtime/coll/blocks.hpp"
#include "runtime/coll/exchange.hpp"
#include "runtime/datatype/reduction.hpp"
#include "runtime/observe/announce.hpp"
#include "runtime/observe/hook.hpp"
#include "runtime/progress/idle_observer.hpp"
#include "runtime/rma/access.hpp"

namespace tagline::observe {

struct Call {
  const char* function;  // "MPI_Send". It lasts, and each function has one such address.
  const void* site;      // As find_caller() gives it.
  int thread;            // From 0, in the order in which threads first call.
  int depth;             // Zero, unless it is made by a callback within another call.
};

struct Send : p2p::Outgoing {
  Mode mode;
};

struct Receive : p2p::Incoming {
  Mode mode;
};

struct Collective {
  // What a rank gives or gets: nothing, one buffer, or a block for each peer or neighbour.
  struct Side {
    Side() = default;
    Side(const Buffer& buffer, bool is_significant)
        : blocks(buffer), count(is_significant ? 1 : 0) {}
    Side(coll::Blocks each, int how_many) : blocks(std::move(each)), count(how_many) {}

    coll::Blocks blocks;
    int count = 0;
  };

  coll::Kind kind;
  int root = coll::no_root;
  Side sent;
  Side received;
  const Op* op = nullptr;
  bool is_in_place = false;  // Then both sides may name the same memory.
};

// It ends with its call or request, and not with its epoch.
struct WindowAccess {
  enum class Kind : std::uint8_t { put, get, accumulate, compare_and_swap };

  rma::Window* window;
  Kind kind;
  PredefinedOp op;
  Buffer data;  // Either may be rma::no_buffer.
  Buffer result;
  rma::Place place;
};

struct FileAccess {
  io::File* file;
  bool writes;
  Buffer data;
};

using Action = std::variant<Send, Receive, Collective, WindowAccess, FileAccess>;

// A persistent operation begins and ends many times. It keeps its datatypes and its Op alive.
struct Operation final : Object, Pooled {
  template <class What>
  Operation(const Call& by, Comm& on, Form how, What&& what)
      : origin(by), comm(&on), form(how), action(std::forward<What>(what)) {}

  const Call origin;     // The call that named its arguments.
  const Ref<Comm> comm;  // For a window or file, the private one.
  const Form form;
  bool is_active = false;
  Delivery delivery = Delivery::standard;  // An observer may forbid a send to be buffered.
  const Action action;
  Ref<Object> note;        // For the checks' own use.
  std::int64_t order = 0;  // Grows with each operation that begins in the process.

  Ref<const Object> keepsakes[3];
  Ref<Operation> next;  // The receive that goes with a send in one call.
};

// All events come under the engine lock, on the thread that is in `call`. What began() throws is an
// error of the call.
class Observer {
 public:
  virtual void entered(const Call& /*call*/) noexcept {}
  virtual void left(const Call& /*call*/) noexcept {}
  virtual void uses(const Call& /*call*/, const rma::Window& /*window*/) noexcept {}
  virtual void uses(const Call& /*call*/, const io::File& /*file*/) noexcept {}
  // A persistent operation has been made.
  virtual void prepared(const Call& /*call*/, Operation& /*operation*/) {}
  // The operation is about to start.
  virtual void began(const Call& /*call*/, Operation& /*operation*/) {}
  // The program is told that it is complete, or has failed. The status is empty except for a
  // receive that has met a message or was cancelled.
  virtual void ended(const Call& /*call*/, Operation& /*operation*/,
                     const Status& /*status*/) noexcept {}
  // The program has freed its request instead.
  virtual void abandoned(const Call& /*call*/, Operation& /*operation*/) noexcept {}
  virtual void idled(const Call& /*call*/, const Idleness& /*idleness*/) noexcept {}
  virtual void controlled(int /*level*/) {}

 protected:
  ~Observer() = default;
};

// It must last as long as the process. Calls that have begun already are not observed.
void add(Observer& observer);
// Null if the calling thread is in none that is observed.
const Call* current_call();

void announce(Comm& comm, Form form, Collective collective);
void announce(Comm& comm, Form form, const WindowAccess& access);
void announce(Comm& comm, Form form, const FileAccess& access);

}  // namespace tagline::observe

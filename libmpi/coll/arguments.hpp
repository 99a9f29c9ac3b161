// The three forms of a collective call, and the arguments that only collectives have.
#pragma once

#include "libmpi/support/comm_arguments.hpp"
#include "libmpi/support/datatype_arguments.hpp"
#include "libmpi/support/request_arguments.hpp"
#include "runtime/coll/collectives.hpp"
#include "runtime/coll/operation.hpp"
#include "runtime/observe/observer.hpp"

namespace tagline {

// What the blocking, nonblocking and persistent twins of a collective differ in.
class CallForm {
 public:
  static CallForm blocking(const MpiFunction& call) { return {call, Mode::blocking, nullptr, {}}; }
  static CallForm nonblocking(const MpiFunction& call, MPI_Request* request) {
    return {call, Mode::nonblocking, request, {}};
  }
  static CallForm persistent(const MpiFunction& call, MPI_Info info, MPI_Request* request) {
    return {call, Mode::persistent, request, info};
  }

  const MpiFunction& call() const { return call_; }
  bool is_blocking() const { return mode_ == Mode::blocking; }

  // Tells the observers of the collective that `describe` gives, before it begins.
  template <class Describe>
  [[gnu::always_inline]] void announce(Comm& comm, const Describe& describe) const {
    if (rarely(observe::is_on)) observe::announce(comm, mode_, describe());
  }

  // Runs `algorithm(exchange)`, or gives the program a request for it. It must capture by value.
  template <class Algorithm>
  void launch(Comm& comm, coll::Kind kind, int root, coll::Keepsakes keepsakes,
              Algorithm algorithm) const {
    if (is_blocking()) {
      coll::Exchange x(comm, kind, coll::Lifetime::once, root);
      return x.run(algorithm(x));
    }
    const coll::Lifetime lifetime = check_request_arguments();
    publish(coll::make_operation(comm, kind, std::move(algorithm), lifetime, root),
            std::move(keepsakes));
  }

 private:
  using Mode = observe::Form;

  CallForm(const MpiFunction& call, Mode mode, MPI_Request* request, MPI_Info info)
      : call_(call), request_(request), info_(info), mode_(mode) {}
  coll::Lifetime check_request_arguments() const;
  void publish(const Ref<coll::Operation>& operation, coll::Keepsakes keepsakes) const;

  const MpiFunction& call_;
  MPI_Request* request_;
  MPI_Info info_;
  Mode mode_;
};

// An array of counts or displacements, in whichever width the twin has.
class IntegerArray {
 public:
  IntegerArray() = default;
  template <std::signed_integral Integer>
  IntegerArray(const Integer* first)
      : first_(first), read_([](const void* array, int index) -> std::int64_t {
          return static_cast<const Integer*>(array)[index];
        }) {}

  std::int64_t at(int index, const char* name) const {
    return read_(arg::not_null(first_, name), index);
  }

 private:
  const void* first_ = nullptr;
  std::int64_t (*read_)(const void*, int) = nullptr;
};

// The arguments that name a buffer, as the program gave them.
struct BufferArguments {
  const void* base;
  MPI_Count count;
  MPI_Datatype type;

  bool is_in_place() const { return base == MPI_IN_PLACE; }
  Buffer checked() const { return arg::buffer(base, count, type); }
};

// Likewise for a buffer with a block for each rank: of a plain collective, a "v" or a "w" one.
class BlockArguments {
 public:
  BlockArguments(const void* base, MPI_Count count, MPI_Datatype type)
      : shape_(Shape::equal), base_(base), count_(count), type_(type) {}
  BlockArguments(const void* base, IntegerArray counts, IntegerArray displacements,
                 MPI_Datatype type)
      : shape_(Shape::varying),
        base_(base),
        type_(type),
        counts_(counts),
        displacements_(displacements) {}
  BlockArguments(const void* base, IntegerArray counts, IntegerArray displacements,
                 const MPI_Datatype* types)
      : shape_(Shape::typed),
        base_(base),
        counts_(counts),
        displacements_(displacements),
        types_(types) {}

  bool is_in_place() const { return base_ == MPI_IN_PLACE; }
  bool are_equal() const { return shape_ == Shape::equal; }
  bool have_own_types() const { return shape_ == Shape::typed; }
  coll::Blocks checked(int blocks) const;

 private:
  enum class Shape : std::uint8_t { equal, varying, typed };

  Buffer listed_block(int index) const;

  Shape shape_;
  const void* base_;
  MPI_Count count_ = 0;
  MPI_Datatype type_{};
  IntegerArray counts_;
  IntegerArray displacements_;
  const MPI_Datatype* types_ = nullptr;
};

// This rank's parts in a collective with a root. On an intracommunicator the root has both.
struct Roles {
  Roles(const Comm& comm, int given_root) {
    const bool is_inter = comm.is_inter();
    root = is_inter && given_root == MPI_ROOT        ? coll::this_root
           : is_inter && given_root == MPI_PROC_NULL ? null_process
                                                     : arg::root(comm, given_root);
    is_root = root == (is_inter ? coll::this_root : comm.rank());
    is_member = root >= 0;
  }

  int root;
  bool is_root;
  bool is_member;  // It is among those that the root sends to or hears from.
};

}  // namespace tagline

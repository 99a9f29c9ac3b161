// The messages of one collective call. An algorithm posts a round of them, and awaits its end.
#pragma once

#include <exception>

#include "runtime/base/error.hpp"
#include "runtime/comm/comm.hpp"

namespace tagline::coll {

// Part of the tag, so that ranks in different collectives never complete each other's.
enum class Kind : std::uint8_t {
#define KIND(name, words) name,
#include "runtime/coll/kinds.def"
#undef KIND
};

// "a barrier"
const char* name_of(Kind kind);

// Each counts its sequence numbers separately. The standard has all ranks call blocking and
// nonblocking collectives in one order, but other libraries do not insist, and programs rely on
// that.
enum class Lifetime : std::uint8_t { once, nonblocking, persistent };

// Roots that are not ranks. On an intercommunicator, the root's group names `this_root` (MPI_ROOT)
// or null_process.
inline constexpr int no_root = -1;
inline constexpr int this_root = -3;

inline Buffer nothing() { return byte_buffer(nullptr, 0); }

// Some ranks of a communicator: `count` of a list from `first` on, each moved by `shift`. One of
// them may have a stand-in.
struct TeamMembers {
  int operator[](int index) const {
    return index == replaced ? stand_in : (*list)[first + index] + shift;
  }

  const RankList* list;
  int first;
  int count;
  int shift = 0;
  int replaced = -1;
  int stand_in = 0;
};

class Exchange final : public Awaited {
 public:
  class Team;

  // Takes the communicator's next sequence number, so make it in the call and not in a task.
  Exchange(Comm& comm, Kind kind, Lifetime lifetime = Lifetime::once, int root = no_root)
      : comm_(comm),
        view_{&comm, nullptr, comm.rank(), comm.size()},
        sequence_(lifetime == Lifetime::once          ? comm.collective_sequence++
                  : lifetime == Lifetime::nonblocking ? comm.nonblocking_sequence++
                                                      : comm.persistent_sequence++),
        root_(root),
        kind_(kind),
        lifetime_(lifetime) {
    comm.services().history.add({comm.own_range().base(), reported_sequence(), root,
                                 static_cast<std::uint8_t>(kind),
                                 lifetime != Lifetime::persistent});
  }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() {
    if (parts_) abandon_parts();
  }

  // What the ranks must agree on.
  std::uint32_t sequence() const { return sequence_; }
  Kind kind() const { return kind_; }
  bool is_scan() const { return kind_ == Kind::scan || kind_ == Kind::exscan; }
  Lifetime lifetime() const { return lifetime_; }
  int root() const { return root_; }

  // The call that made it will return before its algorithm has ended.
  void detach() { is_blocking_ = false; }
  bool is_blocking() const { return is_blocking_; }

  // These describe the Team while there is one.
  Comm& comm() const { return *view_.comm; }
  int rank() const { return view_.rank; }
  int size() const { return view_.size; }
  bool has_team() const { return view_.members || view_.comm != &comm_; }
  // Ranks around the ring, for steps from 0 to size().
  int ahead(int steps) const {
    return steps < size() - rank() ? rank() + steps : rank() - (size() - steps);
  }
  int behind(int steps) const { return ahead(size() - steps); }

  // Messages between two ranks match in the order in which they are posted.
  void send(const Buffer& data, int peer);
  void receive(const Buffer& room, int peer);
  // Like receive(), but a message that is too short is a failure too.
  void expect(const Buffer& room, int peer);
  // Sends data that came from other ranks. After a failure it sends a wrong length instead, which
  // makes the peer's expect() fail too.
  void relay(const Buffer& data, int peer);
  // The length of the message that the last round received, if that was its only one.
  std::int64_t received_length() const { return received_length_; }

  // `co_await x.finished()` goes on when all that was posted is complete.
  auto finished() {
    struct Awaiter {
      bool await_ready() const { return x.unfinished_ == 0; }
      void await_suspend(std::coroutine_handle<> task) const { x.waiter_.task = task; }
      void await_resume() const { x.end_round(); }
      Exchange& x;
    };
    return Awaiter{*this};
  }

  // A failure does not stop the algorithm, since the other ranks would then hang. The first one is
  // thrown by rethrow_failure(), once the algorithm has ended.
  bool has_failed() const { return static_cast<bool>(failure_); }
  [[gnu::cold]] void note_failure(ErrorClass error_class, std::string message);
  [[gnu::cold]] void note_disagreement(std::int64_t given, std::int64_t expected);
  void rethrow_failure() {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }
  // A death or a revocation does stop it, since all ranks see those. It is thrown once all that was
  // posted has ended.
  bool is_lost() const { return rarely(comm_.damage()) && comm_.end_of_collectives(); }
  bool can_stop() const { return is_lost() && unfinished_ == 0; }
  void stop_if_lost() {
    if (is_lost()) stop();
  }

  // This rank's message to itself. Nothing moves if both buffers are the same.
  void keep(const Buffer& data, const Buffer& room);

  // The blocking form of an algorithm.
  void run(Task algorithm) {
    stop_if_lost();
    comm_.progress().run(*this, std::move(algorithm));
    rethrow_failure();
  }

  // Names what the algorithm waits for while that is not a message.
  void wait_on(const Awaited* other) { other_ = other; }
  void describe(Needs& needs) const override;
  Need need_of(int peer) const { return need_of(comm(), rank_in_comm(peer)); }
  int rank_in_comm(int peer) const { return view_.members ? (*view_.members)[peer] : peer; }

 private:
  class Part;
  struct View {
    Comm* comm;
    const TeamMembers* members;  // Null for all the ranks.
    int rank;
    int size;
  };

  int tag() const;
  std::uint32_t reported_sequence() const {
    return lifetime_ == Lifetime::nonblocking ? sequence_ | Need::nonblocking_sequences : sequence_;
  }
  Need need_of(const Comm& comm, int rank) const;
  template <class Start>
  void post(int peer, Start start);
  void end_round();
  [[noreturn, gnu::cold]] void stop();
  void post_damaged(const Buffer* room, int rank);
  void abandon_parts() noexcept;

  Comm& comm_;
  View view_;
  std::uint32_t sequence_;
  int root_;
  Kind kind_;
  Lifetime lifetime_;
  bool is_blocking_ = true;
  int unfinished_ = 0;
  std::int64_t received_length_ = 0;
  Part* parts_ = nullptr;
  const Awaited* other_ = nullptr;
  Resumption waiter_;
  std::exception_ptr failure_;
};

// For its lifetime, the exchange is among some of the ranks only, which are numbered from zero.
class Exchange::Team {
 public:
  // This rank is members[rank].
  Team(Exchange& x, const TeamMembers& members, int rank)
      : Team(x, View{x.view_.comm, &members_, rank, members.count}) {
    members_ = members;
  }
  // The local group of an intercommunicator.
  explicit Team(Exchange& x) : Team(x, View{&x.comm().local(), nullptr, x.rank(), x.size()}) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() { exchange_.view_ = outer_; }

 private:
  Team(Exchange& x, View inner) : exchange_(x), outer_(std::exchange(x.view_, inner)) {}

  Exchange& exchange_;
  View outer_;
  TeamMembers members_{};
};

}  // namespace tagline::coll

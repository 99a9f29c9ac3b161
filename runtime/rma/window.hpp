// A window (MPI 5.0, chapter 12): its memory, its epochs, and its connections to the other ranks.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "runtime/rma/attachments.hpp"
#include "runtime/rma/memory.hpp"
#include "runtime/rma/origin.hpp"
#include "runtime/rma/server.hpp"

namespace tagline::rma {

// MPI_MODE_NOCHECK: the program knows that the other side is ready.
enum class Check : std::uint8_t { wanted, skipped };

class Window final : public ErrorTarget {
 public:
  // Collective. `hints` may be null.
  static Ref<Window> create(Comm& comm, const OwnPart& part, const Info* hints);

  ~Window() override { comm_->damage_observers.erase(this); }
  // Collective. It calls the attributes' delete callbacks.
  void free();

  Flavor flavor() const { return flavor_; }
  // Private to the window.
  Comm& comm() const { return *comm_; }
  // Sooner than the communicator can tell.
  bool has_rank(int rank) const { return static_cast<unsigned>(rank) < ranks_; }
  const Memory& memory() const { return *memory_; }
  const Segment& segment(int rank) const { return memory_->of(rank); }
  const Segment& own_segment() const { return segment(comm_->rank()); }
  // The type, or its twin if this rank may have exposed a GPU's memory.
  const Datatype& own_type(const Datatype& type) const {
    return *(rarely(memory_->is_on_gpu) ? &type.on_gpu() : &type);
  }
  // What MPI_Win_shared_query gives: an empty segment if loads and stores cannot reach the rank's.
  Segment reachable_segment(int rank) const;

  const Info& hints() const { return hints_.in_use(); }
  void change_hints(const Info& given);

  void attach(const void* base, std::int64_t size);
  void detach(const void* base);
  // Finds nothing unless the window is dynamic.
  std::optional<std::int64_t> find_unattached(const Buffer& data, std::int64_t offset,
                                              std::int64_t length) const {
    return flavor_ == Flavor::dynamic ? attachments_.find_gap(data, offset, length) : std::nullopt;
  }

  // Synchronization (synchronization.cpp). A call that ends an epoch does so even if it then throws
  // the failure of an access.

  void fence(bool opens_epoch);
  // One in which there can be no fence.
  bool has_other_epoch() const {
    return locks_ > 0 || locks_all_ || started_targets_ || posted_origins_;
  }
  void post(const Group& origins, Check check);
  void start(const Group& targets, Check check);
  void complete();
  void wait();
  bool test();
  void lock(int rank, LockKind kind, Check check);
  void unlock(int rank);
  void lock_all(Check check);
  void unlock_all();
  enum class Depth : std::uint8_t { origin, target };  // Where accesses are to be complete.
  void flush(int rank, Depth depth) {
    if (rank == null_process) return;
    if (!locks_all_) require_lock(rank);
    if (!may_skip_flush()) flush_slowly(rank, depth);
  }
  // True if flush() would have nothing to do, whichever rank of the window it was given.
  bool try_flush() { return locks_all_ && may_skip_flush(); }
  void flush_all(Depth depth);
  void sync();

  bool is_locked_or_started(int rank) const {
    return locks_all_ || peers_[rank].access != Access::none;
  }
  // Throws unless an access epoch covers the rank.
  void admit_access(int rank) {
    if (!is_locked_or_started(rank)) admit_by_fence(rank);
  }
  // Only MPI_Fetch_and_op on a word does without it.
  void expect_plain_stores() { needs_fence_ = true; }
  // For an access to a rank that is not direct.
  Origin& route_to(int rank);

  // A window whose rank has died is broken. Nothing on it works then but free(), since the dead may
  // have held any lock, and the living may have left any epoch.
  const std::optional<Loss>& loss() const { return loss_; }

  // Waits unless the window is broken, or breaks meanwhile. Then it throws.
  template <class Done>
  void await(const Awaited& what, const Done& done) {
    comm_->progress().wait(what, [&] { return rarely(loss_.has_value()) || done(); });
    if (rarely(loss_.has_value())) raise_loss();
  }

  // For the origins and servers.

  Service& service() const { return service_; }
  Origin& origin_for(int target);
  Server& server_of(int origin);
  // The own segment is registered when an origin first asks for it.
  const ExposedMemory& exposed_memory();
  void count_post(int target) { ++peers_[target].posts; }
  void count_completion(int origin) { ++peers_[origin].completions; }
  void await_lock(Server& server);
  void release_lock(Control& control, LockKind kind);
  void retry_locks();
  // "on window grid, waiting for rank 2 to answer"
  Need need_of(int rank, const char* action) const;
  Need need_of_lock(int rank) const;

  std::string name;
  Attributes attributes;
  // The program gets pointers to these as the predefined attributes, in its own ABI's numbers.
  struct {
    std::intptr_t size;
    int unit;
    int flavor;
    int model;
  } exposed{};

 private:
  enum class Access : std::uint8_t { none, started, locked, assumed_locked };
  enum class Fence : std::uint8_t { closed, open, used };
  struct Peer {
    Access access = Access::none;
    LockKind lock_kind = LockKind::shared;
    int posts = 0;  // Notices that no call has consumed yet.
    int completions = 0;
  };

  static constexpr unsigned poll_interval = 128;
#ifdef __x86_64__
  static constexpr bool atomics_are_fences = true;
#else
  static constexpr bool atomics_are_fences = false;
#endif

  Window(Comm& comm, const OwnPart& part, const Info* hints);
  bool can_exchange_fences();
  void use_thread_if_needed();
  void leave_service();
  void require_dynamic() const;
  std::string label() const;

  // Only waits and fences that are under way get the grace that collectives have.
  void require_whole() {
    if (rarely(comm_->damage())) raise_loss();
  }

  void note_damage();
  void break_down();
  void await_transfers();
  [[noreturn, gnu::cold]] void raise_loss();

  void admit_by_fence(int rank);
  // What keeps the window from being freed, or null.
  const char* open_epoch() const;
  const char* open_access_epoch() const;
  void begin_access_epoch();
  void require_lock(int rank);
  std::vector<int> ranks_of(const Group& group) const;
  bool end_exposure_if_complete();
  void acquire_lock(int rank, LockKind kind);
  void stay_away(Nanoseconds pause);
  bool may_skip_flush() {
    return !has_remote_ranks_ && !needs_fence_ && ++calls_without_poll_ < poll_interval;
  }
  void flush_slowly(int rank, Depth depth);
  void keep_moving();
  void begin_rdma_flushes();
  // Collective: these complete all accesses. `action` is what the other ranks are awaited to do.
  [[nodiscard]] std::exception_ptr settle_together(const char* action);
  [[nodiscard]] std::exception_ptr exchange_fences(const char* action);
  [[nodiscard]] std::exception_ptr settle(int rank, Depth depth);
  [[nodiscard]] std::exception_ptr settle_all(Depth depth);

  Ref<Comm> comm_;
  unsigned ranks_;
  Service& service_;
  std::uint64_t id_;
  Flavor flavor_;
  Hints hints_;
  std::unique_ptr<Memory> memory_;  // Until it is freed, which a request may outlast.
  std::optional<ExposedMemory> exposed_memory_;
  Attachments attachments_;
  bool has_remote_ranks_ = false;
  bool exchanges_fences_ = false;
  bool uses_thread_ = false;
  std::optional<Loss> loss_;

  std::vector<Peer> peers_;
  Fence fence_ = Fence::closed;
  int locks_ = 0;
  std::optional<Check> locks_all_;
  std::optional<std::vector<int>> started_targets_;
  std::optional<std::vector<int>> posted_origins_;
  bool needs_fence_ = true;
  unsigned calls_without_poll_ = 0;

  // By rank, and made when first needed.
  std::map<int, Ref<Origin>> origins_;
  std::map<int, Ref<Server>> servers_;
  std::vector<Server*> lock_waiters_;
};

}  // namespace tagline::rma

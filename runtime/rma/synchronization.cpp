// Epochs, and the calls that open and close them (MPI 5.0, 12.5).
#include <algorithm>

#include "runtime/coll/collectives.hpp"
#include "runtime/rma/window.hpp"

namespace tagline::rma {
namespace {

// Completes direct accesses, and orders them with the program's own loads and stores.
void order_memory() { std::atomic_thread_fence(std::memory_order_seq_cst); }

void report(const std::exception_ptr& failure) {
  if (failure) std::rethrow_exception(failure);
}

Origin::Mark begin_settling(Origin& origin, Window::Depth depth) {
  return depth == Window::Depth::target ? origin.flush() : origin.send();
}

}  // namespace

// Epochs.

void Window::admit_by_fence(int rank) {
  if (loss_ || fence_ == Fence::closed) require_whole();
  if (fence_ == Fence::closed) {
    fail(ErrorClass::rma_sync, "no access epoch covers rank ", rank,
         "; open one with MPI_Win_fence, MPI_Win_start, MPI_Win_lock or MPI_Win_lock_all");
  }
  fence_ = Fence::used;
}

const char* Window::open_access_epoch() const {
  if (locks_all_) return "MPI_Win_lock_all awaits its MPI_Win_unlock_all";
  if (started_targets_) return "MPI_Win_start awaits its MPI_Win_complete";
  if (fence_ == Fence::used) return "accesses await their closing MPI_Win_fence";
  return locks_ > 0 ? "MPI_Win_lock awaits its MPI_Win_unlock" : nullptr;
}

const char* Window::open_epoch() const {
  return posted_origins_ ? "MPI_Win_post awaits its MPI_Win_wait" : open_access_epoch();
}

// A fence that no access has followed opened no epoch after all.
void Window::begin_access_epoch() {
  require_whole();
  if (const char* epoch = open_access_epoch()) {
    fail(ErrorClass::rma_sync, "an access epoch cannot begin while ", epoch);
  }
  fence_ = Fence::closed;
}

// MPI_Win_lock_all takes the lock of a remote rank with the first access to it, so that it costs
// no message for the ranks that it never uses.
Origin& Window::route_to(int rank) {
  Origin& origin = origin_for(rank);
  if (locks_all_ == Check::wanted && !origin.holds_lock()) origin.lock(LockKind::shared);
  return origin;
}

// Completing accesses.

std::exception_ptr Window::settle(int rank, Depth depth) {
  const auto found = origins_.find(rank);
  if (found == origins_.end()) return nullptr;
  Origin& origin = *found->second;
  origin.await(begin_settling(origin, depth));
  return origin.take_failure();
}

std::exception_ptr Window::settle_all(Depth depth) {
  order_memory();
  std::vector<std::pair<Origin*, Origin::Mark>> busy;
  for (const auto& [rank, origin] : origins_) {
    if (!origin->is_idle()) busy.emplace_back(origin.get(), begin_settling(*origin, depth));
  }
  std::exception_ptr first_failure;
  for (const auto& [origin, mark] : busy) {
    origin->await(mark);
    const std::exception_ptr failure = origin->take_failure();
    if (!first_failure) first_failure = failure;
  }
  return first_failure;
}

// So that ending an epoch waits for all targets at once, and not for one after the other.
void Window::begin_rdma_flushes() {
  if (memory_->rdma() == Rdma::none) return;
  for (const auto& [rank, origin] : origins_) origin->begin_rdma_flush();
}

// A program may loop over calls that never have to wait, until another rank has done something for
// which it needs this process or its core.
void Window::keep_moving() {
  if (++calls_without_poll_ >= poll_interval) {
    calls_without_poll_ = 0;
    comm_->progress().test([] { return false; });
  } else if (has_remote_ranks_) {
    comm_->progress().poll();
  }
}

// Fences.

std::exception_ptr Window::settle_together(const char* action) try {
  if (loss_) raise_loss();
  if (exchanges_fences_) return exchange_fences(action);
  std::exception_ptr failure = settle_all(Depth::target);
  coll::Exchange x(*comm_, coll::Kind::barrier);
  x.run(coll::barrier(x));
  order_memory();
  return failure;
} catch (const Error& error) {
  if (is_loss(error)) raise_loss();
  throw;
}

// Each rank ends its commands to every other with a fence command, and waits for theirs, which
// takes one latency. An origin may then be through before its target is, so the target holds back
// its later commands until then.
std::exception_ptr Window::exchange_fences(const char* action) {
  const int size = comm_->size();
  for (int step = 1; step < size; ++step) origin_for((comm_->rank() + step) % size).fence();
  const auto is_through = [&](const auto& peer) {
    return peer.second->is_drained() && server_of(peer.first).is_at_fence();
  };
  const DescribedBy others([&](Needs& needs) {
    for (const auto& peer : origins_) {
      if (!is_through(peer)) needs.items.push_back(need_of(peer.first, action));
    }
  });
  await(others, [&] { return std::ranges::all_of(origins_, is_through); });
  for (const auto& [rank, server] : servers_) server->pass_fence();
  return settle_all(Depth::origin);  // Only failures are left.
}

void Window::fence(bool opens_epoch) {
  if (loss_) raise_loss();
  if (const char* epoch = fence_ == Fence::used && !posted_origins_ ? nullptr : open_epoch()) {
    fail(ErrorClass::rma_sync, "a fence cannot come while ", epoch);
  }
  const std::exception_ptr failure = settle_together("to call MPI_Win_fence");
  fence_ = opens_epoch ? Fence::open : Fence::closed;
  report(failure);
}

// Post, start, complete and wait.

std::vector<int> Window::ranks_of(const Group& group) const {
  std::vector<int> ranks(group.size());
  for (int member = 0; member < group.size(); ++member) {
    ranks[member] = comm_->group().rank_of(group.process(member));
    if (ranks[member] == Group::no_rank) {
      fail(ErrorClass::group, "rank ", member, " of the group is not in the window's group");
    }
  }
  return ranks;
}

void Window::post(const Group& origins, Check check) {
  require_whole();
  if (posted_origins_)
    fail(ErrorClass::rma_sync, "an exposure epoch cannot begin while ", open_epoch());
  posted_origins_ = ranks_of(origins);
  order_memory();
  if (check == Check::skipped) return;
  for (const int rank : *posted_origins_) {
    if (rank == comm_->rank()) {
      count_post(rank);
    } else {
      server_of(rank).announce(Reply::Kind::posted);
    }
  }
}

void Window::start(const Group& targets, Check check) {
  const std::vector<int> ranks = ranks_of(targets);
  begin_access_epoch();
  started_targets_ = ranks;
  for (const int rank : ranks) {
    Peer& peer = peers_[rank];
    if (check == Check::wanted) {
      const DescribedBy notice(
          [&](Needs& needs) { needs.items.push_back(need_of(rank, "to call MPI_Win_post")); });
      await(notice, [&] { return peer.posts > 0; });
      --peer.posts;
    }
    peer.access = Access::started;
  }
  order_memory();
}

void Window::complete() {
  require_whole();
  if (!started_targets_) fail(ErrorClass::rma_sync, "there is no MPI_Win_start to match this call");
  const std::vector<int>& targets = *started_targets_;
  order_memory();
  begin_rdma_flushes();
  for (const int rank : targets) {
    peers_[rank].access = Access::none;
    if (rank == comm_->rank()) {
      count_completion(rank);
    } else {
      origin_for(rank).complete();
    }
  }
  started_targets_.reset();
  // Only the target knows whether an access to a dynamic window was in range.
  report(settle_all(flavor_ == Flavor::dynamic ? Depth::target : Depth::origin));
}

bool Window::end_exposure_if_complete() {
  if (!posted_origins_) fail(ErrorClass::rma_sync, "there is no MPI_Win_post to match this call");
  std::vector<int>& awaited = *posted_origins_;
  for (; !awaited.empty(); awaited.pop_back()) {
    int& completions = peers_[awaited.back()].completions;
    if (completions == 0) return false;
    --completions;
  }
  posted_origins_.reset();
  order_memory();
  return true;
}

void Window::wait() {
  const DescribedBy origins([&](Needs& needs) {
    for (const int rank : posted_origins_.value_or(std::vector<int>())) {
      if (peers_[rank].completions > 0) continue;
      needs.items.push_back(need_of(rank, "to call MPI_Win_complete"));
    }
  });
  await(origins, [&] { return end_exposure_if_complete(); });
}

bool Window::test() {
  if (loss_) raise_loss();
  return comm_->progress().test([&] { return end_exposure_if_complete(); });
}

// Locks.

void Window::acquire_lock(int rank, LockKind kind) {
  Control* control = segment(rank).control;
  if (!control) {
    Origin& origin = origin_for(rank);
    origin.lock(kind);
    return origin.await(origin.flush());
  }
  LockAttempt attempt(*control, memory_->own_control(), kind);
  const DescribedBy release([&](Needs& needs) { needs.items.push_back(need_of_lock(rank)); });
  await(release, [&] { return attempt.succeeds(); });
}

void Window::release_lock(Control& control, LockKind kind) {
  if (!control.unlock(kind)) return;
  for (const int rank : memory_->neighbours()) {
    std::atomic<bool>& wants_wake_up = segment(rank).control->wants_wake_up;
    if (!wants_wake_up.load() || !wants_wake_up.exchange(false)) continue;
    if (rank == comm_->rank()) {
      retry_locks();
    } else {
      server_of(rank).announce(Reply::Kind::lock_freed);
    }
  }
}

void Window::await_lock(Server& server) {
  if (std::ranges::count(lock_waiters_, &server) == 0) lock_waiters_.push_back(&server);
}

void Window::retry_locks() {
  for (Server* server : lock_waiters_) service_.schedule(*server);
  lock_waiters_.clear();
}

void Window::stay_away(Nanoseconds pause) {
  if (pause == 0) return keep_moving();
  for (const Nanoseconds end = monotonic_now() + pause; monotonic_now() < end;) {
    comm_->progress().test([] { return false; });
  }
}

void Window::lock(int rank, LockKind kind, Check check) {
  if (rank == null_process) return;
  require_whole();
  Peer& peer = peers_[rank];
  if (locks_ == 0) begin_access_epoch();
  if (peer.access != Access::none) fail(ErrorClass::rma_sync, "rank ", rank, " is already locked");
  peer.access = check == Check::wanted ? Access::locked : Access::assumed_locked;
  peer.lock_kind = kind;
  ++locks_;
  if (check == Check::wanted) acquire_lock(rank, kind);
  order_memory();
}

void Window::require_lock(int rank) {
  require_whole();
  if (peers_[rank].access < Access::locked) [[unlikely]] {
    fail(ErrorClass::rma_sync, "rank ", rank, " has not been locked with MPI_Win_lock");
  }
}

void Window::unlock(int rank) {
  if (rank == null_process) return;
  require_lock(rank);
  Peer& peer = peers_[rank];
  const bool is_held = std::exchange(peer.access, Access::none) == Access::locked;
  const bool was_reader = is_held && peer.lock_kind == LockKind::shared;
  --locks_;
  order_memory();
  if (Control* control = segment(rank).control) {
    if (is_held) release_lock(*control, peer.lock_kind);
    return stay_away(was_reader ? control->pause_for_readers() : 0);
  }
  Origin& origin = origin_for(rank);
  if (is_held) origin.unlock();
  const std::exception_ptr failure = settle(rank, Depth::target);
  stay_away(was_reader ? origin.pause_for_readers() : 0);
  report(failure);
}

void Window::lock_all(Check check) {
  begin_access_epoch();
  locks_all_ = check;
  if (check == Check::wanted) {
    for (const int rank : memory_->neighbours()) acquire_lock(rank, LockKind::shared);
  }
  order_memory();
}

void Window::unlock_all() {
  require_whole();
  if (!locks_all_) fail(ErrorClass::rma_sync, "there is no MPI_Win_lock_all to match this call");
  const bool is_held = std::exchange(locks_all_, std::nullopt) == Check::wanted;
  begin_rdma_flushes();
  std::vector<const Origin*> unlocked;
  for (const auto& [rank, origin] : origins_) {
    if (!origin->holds_lock()) continue;
    origin->unlock();
    unlocked.push_back(origin.get());
  }
  const std::exception_ptr failure = settle_all(Depth::target);
  Nanoseconds pause = 0;
  for (const Origin* origin : unlocked) pause = std::max(pause, origin->pause_for_readers());
  if (is_held) {
    for (const int rank : memory_->neighbours()) {
      Control& control = *segment(rank).control;
      release_lock(control, LockKind::shared);
      pause = std::max(pause, control.pause_for_readers());
    }
  }
  stay_away(pause);
  report(failure);
}

void Window::flush_slowly(int rank, Depth depth) {
  require_whole();
  if (!segment(rank).is_direct()) {
    report(settle(rank, depth));
  } else if (std::exchange(needs_fence_, !atomics_are_fences)) {
    order_memory();
  }
  keep_moving();
}

void Window::flush_all(Depth depth) {
  require_whole();
  if (!locks_all_ && locks_ == 0) {
    fail(ErrorClass::rma_sync, "nothing has been locked with MPI_Win_lock or MPI_Win_lock_all");
  }
  report(settle_all(depth));
  keep_moving();
}

void Window::sync() {
  keep_moving();
  order_memory();
  require_whole();
}

}  // namespace tagline::rma

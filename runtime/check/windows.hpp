// Follows the epochs of windows. An origin compares its own accesses when it completes them. Those
// of a fence or of MPI_Win_start also go to their target, which compares them with the other
// origins'.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "runtime/check/collectives.hpp"
#include "runtime/check/conflicts.hpp"
#include "runtime/check/hooks.hpp"
#include "runtime/check/pending_buffers.hpp"
#include "runtime/check/window_memory.hpp"

namespace tagline::check {

// The functions are those of hooks.hpp.
class Windows {
 public:
  explicit Windows(Collectives& collectives) : collectives_(collectives) {}

  void exposed(rma::Window& window, Span memory);
  void detached(rma::Window& window, std::uintptr_t base);
  void fence(rma::Window& window, Assertions assertions);
  void complete(rma::Window& window);
  void free(rma::Window& window);
  void posted(rma::Window& window, const Group& origins, Assertions assertions);
  void started(rma::Window& window, const Group& targets, Assertions assertions);
  void flushed(rma::Window& window, int rank, bool is_at_target);

  // False unless it will release `buffers` when the access is complete at its origin.
  bool access(observe::Operation& operation, Site& site, BufferUse& buffers);
  // The access's request is complete, or the call has failed.
  void end_access(const observe::Operation& operation, bool has_failed);
  void read(const ControlMessage& control);

 private:
  // The accesses to one rank that are not complete.
  struct Target {
    std::vector<AccessRun> runs;
    std::vector<std::pair<Ref<observe::Operation>, BufferUse*>> buffers;
  };
  // What reaches this rank between two fences, or in one MPI_Win_post.
  struct Exposure {
    const Site* opened_by = nullptr;
    Assertions assertions;
    std::int64_t closed_at = 0;  // The time of the fence.
    std::vector<AccessRun> runs;
  };
  // Starts and posts are paired by their numbers between two ranks.
  struct Pairing {
    std::int64_t starts = 0;
    std::int64_t posts = 0;
    std::map<std::int64_t, std::int64_t> exposure_of_post;
    const Site* early_start = nullptr;
  };
  struct State {
    Ref<Comm> comm;  // Null once the window is freed.
    Ref<const Group> group;
    std::uintptr_t base = 0;
    std::map<std::uintptr_t, WindowMemory> memory;
    std::map<int, Target> targets;
    std::map<ProcessId, Pairing> pairings;
    std::vector<int> started;
    std::int64_t fences = 0;
    std::int64_t posts = 0;
    std::map<std::int64_t, Exposure> fenced;  // The latest few, by their numbers.
    std::map<std::int64_t, Exposure> posted;
    const Site* first_fenced_access = nullptr;
    bool has_written = false;  // Since the last fence.
    std::optional<std::uint64_t>
        checksum;  // Of its memory, if that fence was its last synchronization.
  };
  struct Batch;

  State* find(const rma::Window& window);
  // For a synchronization call.
  State* synchronize(const rma::Window& window);
  void check_fence(const rma::Window& window, Assertions assertions);
  void settle(State& state, int rank, Target& target);
  void deliver(State& state, int rank, Batch batch);
  void take_start(State& state, const ControlMessage& control, const Batch& batch);
  void take_accesses(State& state, const ControlMessage& control, const Batch& batch,
                     std::string_view runs);
  void check_overlapping_windows(const State& state, const Exposure& exposure) const;

  Collectives& collectives_;
  std::map<std::uint32_t, State> states_;  // By the base of the private communicator.
  std::deque<std::uint32_t> freed_;  // Those that are kept for control messages which come late.
  std::set<const Site*> remarked_;
  // Each fence sets it past that of all its ranks. So among windows of one group it orders
  // accesses.
  std::int64_t time_ = 0;
};

}  // namespace tagline::check

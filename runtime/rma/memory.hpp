// Where each rank's part of a window lies, and which parts this process can reach directly.
//
// The ranks of a host that allocate a window are "neighbours". They share one region, which holds
// their controls and then their segments. In any other window a rank is its own only neighbour.
#pragma once

#include <cstdlib>
#include <memory>
#include <vector>

#include "runtime/comm/comm.hpp"
#include "runtime/rma/control.hpp"
#include "runtime/rma/hints.hpp"

namespace tagline::rma {

// This rank's part of a new window. `base` is only for Flavor::created.
struct OwnPart {
  Flavor flavor;
  void* base = nullptr;
  std::int64_t size = 0;
  std::int64_t unit = 1;
  bool is_on_gpu = false;
};

struct Segment {
  bool is_direct() const { return control != nullptr; }

  std::byte* base;  // This and `control` are known only of neighbours.
  Control* control;
  std::int64_t size;
  std::int64_t unit;
  std::uint64_t window_id;  // What its process calls the window.
  // How many of its bytes this process may update with its own atomics: all, or none.
  std::int64_t atomic_size = 0;
};

// What of UCX's own remote access a window uses. All its ranks agree.
enum class Rdma : std::uint8_t { none, put_and_get, with_atomics };

class Memory {
 public:
  // Collective. Memory that this rank alone fails to get is no error yet; see is_missing().
  Memory(Comm& comm, const OwnPart& part, const Hints& hints, std::uint64_t window_id);
  ~Memory();

  bool is_missing() const { return is_missing_; }
  Rdma rdma() const { return rdma_; }
  const Segment& of(int rank) const { return segments_[rank]; }
  // In ascending order, this rank among them.
  const std::vector<int>& neighbours() const { return neighbours_; }
  Control& own_control() const { return *own_control_; }
  AccumulateLock accumulate_lock_of(const Segment& direct) const {
    return {*direct.control, *own_control_, controls_, &comm_};
  }

  bool is_on_gpu;  // Any of this rank's.

 private:
  struct Facts;
  struct Plan;
  struct Free {
    void operator()(void* block) const { std::free(block); }
  };

  static Plan plan(const std::vector<Facts>& facts, std::vector<int> ranks, Flavor flavor);
  bool share(Comm& comm, const Plan& plan, Flavor flavor);
  void keep_private(const Plan& plan);
  void follow(const Plan& plan, std::byte* start);

  const Comm& comm_;
  Services& services_;
  std::vector<Segment> segments_;
  std::span<Control> controls_;
  Control* own_control_ = nullptr;
  std::vector<int> neighbours_;
  Ref<SharedSegment> region_;
  std::unique_ptr<void, Free> private_block_;
  bool is_missing_ = false;
  Rdma rdma_ = Rdma::none;
};

// Collective. The lowest rank that passed true, or -1.
int first_rank_with(Comm& comm, bool condition);

}  // namespace tagline::rma

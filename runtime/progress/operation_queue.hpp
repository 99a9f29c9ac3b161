// Operations that take their turns in the order in which they were started. Those that wait cost a
// poll nothing, so any number of them takes linear time.
#pragma once

#include <cstdint>

#include "runtime/progress/progress.hpp"

namespace tagline {

class OperationQueue {
 public:
  class Place;

  // An operation goes ahead once it is fewer than `width` places behind the oldest.
  OperationQueue(Progress& progress, std::uint64_t width) : progress_(progress), width_(width) {}
  OperationQueue(const OperationQueue&) = delete;
  OperationQueue& operator=(const OperationQueue&) = delete;

  bool is_empty() const { return !oldest_; }

 private:
  void admit() noexcept;

  Progress& progress_;
  std::uint64_t width_;
  std::uint64_t places_given_ = 0;
  std::uint64_t waiting_ = 0;
  Place* oldest_ = nullptr;
  Place* newest_ = nullptr;
  Place* next_to_admit_ = nullptr;
};

// `co_await place` goes on when it is its turn. Until then, it waits for whatever the oldest does.
class OperationQueue::Place final : public Awaited {
 public:
  explicit Place(const Awaited& owner) : owner_(owner) {}
  Place(const Place&) = delete;
  Place& operator=(const Place&) = delete;
  ~Place() { leave(); }

  // If it has to wait, it must be awaited at once.
  void join(OperationQueue& queue);
  void leave() noexcept;
  bool is_waiting() const { return is_waiting_; }
  void describe(Needs& needs) const override;

  auto operator co_await() {
    struct Awaiter {
      bool await_ready() const { return !place.is_waiting_; }
      void await_suspend(std::coroutine_handle<> task) const { place.suspend(task); }
      void await_resume() const { place.stop_waiting(); }
      Place& place;
    };
    return Awaiter{*this};
  }

 private:
  friend class OperationQueue;

  void suspend(std::coroutine_handle<> task);
  void stop_waiting() noexcept;

  const Awaited& owner_;
  OperationQueue* queue_ = nullptr;
  Place* older_ = nullptr;
  Place* newer_ = nullptr;
  std::uint64_t number_ = 0;
  bool is_waiting_ = false;
  Resumption resumption_;
};

}  // namespace tagline

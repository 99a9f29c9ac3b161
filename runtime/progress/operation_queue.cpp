#include "runtime/progress/operation_queue.hpp"

#include <utility>

namespace tagline {

void OperationQueue::admit() noexcept {
  while (next_to_admit_ && next_to_admit_->number_ - oldest_->number_ < width_) {
    progress_.schedule(std::exchange(next_to_admit_, next_to_admit_->newer_)->resumption_);
  }
}

// It must not overtake one that has been admitted and has yet to go on.
void OperationQueue::Place::join(OperationQueue& queue) {
  queue_ = &queue;
  number_ = queue.places_given_++;
  older_ = std::exchange(queue.newest_, this);
  newer_ = nullptr;
  (older_ ? older_->newer_ : queue.oldest_) = this;
  is_waiting_ = queue.waiting_ > 0 || number_ - queue.oldest_->number_ >= queue.width_;
  if (is_waiting_) ++queue.waiting_;
}

void OperationQueue::Place::suspend(std::coroutine_handle<> task) {
  resumption_.task = task;
  if (!queue_->next_to_admit_) queue_->next_to_admit_ = this;
  queue_->admit();
}

void OperationQueue::Place::stop_waiting() noexcept {
  if (std::exchange(is_waiting_, false)) --queue_->waiting_;
}

void OperationQueue::Place::leave() noexcept {
  if (!queue_) return;
  stop_waiting();
  OperationQueue& queue = *std::exchange(queue_, nullptr);
  if (queue.next_to_admit_ == this) queue.next_to_admit_ = newer_;
  (older_ ? older_->newer_ : queue.oldest_) = newer_;
  (newer_ ? newer_->older_ : queue.newest_) = older_;
  queue.admit();
}

void OperationQueue::Place::describe(Needs& needs) const {
  if (is_waiting_ && !queue_->oldest_->is_waiting_) queue_->oldest_->owner_.describe(needs);
}

}  // namespace tagline

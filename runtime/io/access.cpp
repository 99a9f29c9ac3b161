#include "runtime/io/access.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "runtime/coll/collectives.hpp"
#include "runtime/coll/sequence.hpp"
#include "runtime/datatype/constructors.hpp"
#include "runtime/datatype/record_buffer.hpp"
#include "runtime/io/direct.hpp"
#include "runtime/io/portions.hpp"

namespace tagline::io {

class Operation final : public Request, private TaskObserver {
 public:
  Operation(File& file, Access access) : Request(&file), file_(file), access_(access) {
    if (is_collective())
      exchange_ = std::make_unique<coll::Exchange>(file.comm(), coll::Kind::file_access);
  }

  // Checks the arguments, and moves the individual pointer.
  void prepare(std::int64_t offset, FunctionRef<Buffer()> data);
  void note_loss() const {
    if (access_.direction == Direction::write) file_.note_loss(failure);
  }

  bool is(Access access) const { return access == access_; }

  void collect(Status& status) override {
    task_.rethrow_failure();
    status.bytes = moved_bytes_;
  }

  void cancel() override {
    if (is_collective()) fail(ErrorClass::request, "a collective access cannot be cancelled");
  }

  void describe(Needs& needs) const override {
    if (turn_.is_waiting()) {
      turn_.describe(needs);
    } else if (awaited_ == Waiting::for_lock) {
      needs.items.push_back({text("waiting for a lock on ", file_.descriptor_.path()), {}, true});
    } else if (awaited_ == Waiting::for_pointer) {
      file_.shared_pointer_->describe(needs);
    } else if (exchange_) {
      exchange_->describe(needs);
    }
  }

  Failure failure;

 private:
  enum class Waiting : std::uint8_t { for_ranks, for_pointer, for_lock };

  bool is_collective() const { return access_.coordination == Coordination::collective; }

  void begin() override {
    task_ = run();
    listed_at_ = file_.operations_.insert(file_.operations_.end(), this);
    task_.start(this);
  }

  void task_ended() noexcept override {
    file_.operations_.erase(listed_at_);
    for_conversions_.reset();
    turn_.leave();
    complete();
  }

  Task run();
  Task claim();
  Task claim_in_rank_order();
  Task lock();
  void move_alone(Portions& portions);
  Task move_together(Portions& portions);
  Selection selection_of(const Portions& portions, const Buffer& portion) const;
  Share share_of(const Selection& part) const;

  File& file_;
  Access access_;
  Buffer data_ = coll::nothing();
  Ref<const Datatype> type_;
  std::int64_t place_ = 0;
  std::int64_t length_ = 0;  // In the file.
  Selection selection_;
  std::int64_t moved_bytes_ = 0;
  Waiting awaited_ = Waiting::for_ranks;
  bool holds_lock_ = false;
  std::unique_ptr<coll::Exchange> exchange_;
  OperationQueue::Place turn_{*this};
  std::list<Request*>::iterator listed_at_;
  std::optional<HelperThread::TasksWithheld> for_conversions_;
  Task task_;
};

void Operation::prepare(std::int64_t offset, FunctionRef<Buffer()> data) {
  const Buffer buffer = data();
  const View& view = file_.view_;
  file_.require_permission(access_.direction);
  const std::int64_t length =
      checked_product(buffer.count, view.representation().size_of(*buffer.type));
  if (length % view.unit() != 0) {
    fail(ErrorClass::type, length, " bytes are not whole etypes of ", view.unit());
  }
  if (length > 0 && view.is_empty() && access_.direction == Direction::write) {
    fail(ErrorClass::type, "the view's filetype is empty, so it has no room for ", length,
         " bytes");
  }
  if (access_.positioning != Positioning::shared) {
    file_.require_random_access();
    const bool is_individual = access_.positioning == Positioning::individual;
    place_ = is_individual ? file_.place_ : view.place_of(offset);
    selection_ = view.select(place_, length);
    if (is_individual) file_.place_ += selection_.length;
  }
  if (view.is_empty()) return;
  data_ = buffer;
  type_ = &buffer.type->on_host();
  length_ = length;
}

Task Operation::run() {
  if (file_.view_.representation().is_user_defined()) for_conversions_.emplace();
  if (is_collective()) turn_.join(coll::queue_for(*exchange_));
  co_await turn_;
  if (access_.positioning == Positioning::shared) {
    Task claiming = is_collective() ? claim_in_rank_order() : claim();
    co_await claiming;
    failure.attempt([&] { selection_ = file_.view_.select(place_, length_); });
  }
  Portions portions(data_, file_.view_.representation(), access_.direction);
  if (file_.is_atomic_) {
    OperationQueue::Place among_lockers(*this);
    among_lockers.join(file_.lockers_);
    awaited_ = Waiting::for_lock;
    co_await among_lockers;
    co_await lock();
    awaited_ = Waiting::for_ranks;
    move_alone(portions);
  } else if (is_collective()) {
    co_await move_together(portions);
  } else {
    move_alone(portions);
  }
  note_loss();
  if (is_collective()) {
    failure.attempt([&] { exchange_->rethrow_failure(); });
    co_await failure.share(*exchange_);
  }
  failure.rethrow();
  moved_bytes_ = portions.moved_bytes();
}

Task Operation::claim() {
  awaited_ = Waiting::for_pointer;
  co_await file_.shared_pointer_->advance(length_, place_);
}

// The owner moves the pointer once all ranks are here, and so have ended their earlier accesses.
Task Operation::claim_in_rank_order() {
  coll::Exchange& x = *exchange_;
  std::vector<std::uint64_t> lengths(x.size());
  lengths[x.rank()] = length_;
  const Buffer all{lengths.data(), x.size(), &predefined_type(Predefined::uint64)};
  co_await coll::allgather(x, all);
  const auto sum_before = [&](int rank) {
    return static_cast<std::int64_t>(std::reduce(lengths.begin(), lengths.begin() + rank));
  };
  SharedPointer& pointer = *file_.shared_pointer_;
  if (pointer.is_owner()) place_ = pointer.add(sum_before(x.size()));
  co_await coll::broadcast(x, record_buffer(place_), 0);
  place_ += sum_before(x.rank());
}

// No event announces that a lock is free. Its holder never waits for another rank, so the locks of
// one job cannot form a cycle.
Task Operation::lock() {
  if (selection_.length == 0) co_return;
  const auto is_settled = [&] {
    bool has_lock = false;
    failure.attempt(
        [&] { has_lock = file_.descriptor_.try_lock(selection_.hull(), access_.direction); });
    return has_lock || failure;
  };
  Progress& progress = file_.comm().progress();
  const Sleepers::Napping napping(progress.sleepers());
  co_await progress.until(is_settled);
  holds_lock_ = !failure;
}

Selection Operation::selection_of(const Portions& portions, const Buffer& portion) const {
  return selection_.part(portions.file_offset(), portion.bytes());
}

void Operation::move_alone(Portions& portions) {
  failure.attempt([&] {
    while (portions.has_more()) {
      const Buffer portion = portions.next();
      const Selection part = selection_of(portions, portion);
      portions.moved(move_directly(file_.descriptor_, access_.direction, part, portion));
    }
  });
  if (holds_lock_) file_.descriptor_.unlock();
}

Share Operation::share_of(const Selection& part) const {
  Share share{.hull = part.hull(),
              .bytes = part.length,
              .window_bytes = static_cast<std::int32_t>(file_.hints_.window_bytes),
              .aggregators = static_cast<std::int32_t>(file_.hints_.aggregators),
              .is_local = file_.descriptor_.is_local(),
              .collective_buffering = file_.hints_.collective_buffering};
  if (part.length == 0) return share;
  share.runs = (part.length - 1) / part.mean_run + 1;
  share.may_merge = part.is_increasing;
  return share;
}

Task Operation::move_together(Portions& portions) {
  coll::Exchange& x = *exchange_;
  const bool is_read = access_.direction == Direction::read;
  std::vector<Share> shares(x.size());
  const Buffer all = records_buffer(shares);
  do {
    Buffer portion = coll::nothing();
    Selection part;
    Share& own = shares[x.rank()];
    failure.attempt([&] {
      if (portions.has_more()) portion = portions.next();
      part = selection_of(portions, portion);
      own = share_of(part);
      own.has_more = portions.has_more();
      if (is_read) own.file_size = file_.descriptor_.size().value_or(INT64_MAX);
    });
    own.has_failed = static_cast<bool>(failure);
    co_await coll::allgather(x, all);
    if (std::ranges::any_of(shares, &Share::has_failed)) co_return;
    if (merging_pays(shares, access_.direction)) {
      // The rank that came last has seen all that was written before the call.
      const std::int64_t file_size = std::ranges::max(shares, {}, &Share::file_size).file_size;
      if (is_read) part.length = part.bytes_before(file_size);
      Merger merger(x, file_.descriptor_, access_.direction, shares, file_.aggregators_, failure);
      co_await merger.move(part, portion);
    } else {
      failure.attempt([&] {
        part.length = move_directly(file_.descriptor_, access_.direction, part, portion);
      });
    }
    if (own.bytes > 0) failure.attempt([&] { portions.moved(part.length); });
  } while (std::ranges::any_of(shares, &Share::has_more));
}

Ref<Request> start_access(File& file, Access access, std::int64_t offset,
                          FunctionRef<Buffer()> data) {
  const auto operation = make<Operation>(file, access);
  operation->failure.attempt([&] { operation->prepare(offset, data); });
  const Failure refusal = operation->failure;
  operation->note_loss();
  if (!refusal || access.coordination == Coordination::collective) operation->start();
  if (refusal) operation->abandon();
  refusal.rethrow();
  return operation;
}

void finish_access(File& file, Request& request, Status& status) {
  file.comm().progress().wait(request, [&] { return !request.is_pending(); });
  request.collect(status);
}

void begin_access(File& file, Access access, std::int64_t offset, FunctionRef<Buffer()> data) {
  file.split_access = start_access(file, access, offset, [&] {
    if (file.split_access) fail(ErrorClass::io, "the file's last split collective has not ended");
    return data();
  });
}

void end_access(File& file, Access access, Status& status) {
  if (!file.split_access || !static_cast<Operation&>(*file.split_access).is(access)) {
    fail(ErrorClass::io, "no split collective of this kind has begun on the file");
  }
  const Ref<Request> request = std::exchange(file.split_access, nullptr);
  finish_access(file, *request, status);
}

}  // namespace tagline::io

// The observer that keeps a rank's record up to date.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/observe/observer.hpp"
#include "runtime/observe/profile/quick_clock.hpp"
#include "runtime/observe/profile/tables.hpp"
#include "runtime/observe/profile/tracer.hpp"

namespace tagline::observe {

class Profiler final : public Observer {
 public:
  // Throws an Error.
  Profiler(int descriptor, std::int64_t trace_events, const Directory& directory);

  const RecordFile& file() const { return file_; }
  // The clock runs while MPI is open, and the program has not paused it. Closing and pausing take
  // effect at the end of the call.
  void open(const Directory& directory);
  void close();

  void entered(const Call& call) noexcept override;
  void left(const Call& call) noexcept override;
  void uses(const Call& call, const rma::Window& window) noexcept override;
  void uses(const Call& call, const io::File& file) noexcept override;
  void began(const Call& call, Operation& operation) override;
  void ended(const Call& call, Operation& operation, const Status& status) noexcept override;
  void abandoned(const Call& call, Operation& operation) noexcept override;
  void idled(const Call& call, const Idleness& idleness) noexcept override;
  void controlled(int level) override;

 private:
  static constexpr ProcessId nobody = -1;

  // The outermost call of one thread.
  struct Thread {
    const Tables::Site* site = nullptr;  // Null outside MPI, and in a call that is not recorded.
    report::OpenCall* open = &spare_open;
    report::Resource* resource = nullptr;
    report::Slice* slice = nullptr;
    Nanoseconds waiting = 0;
    Nanoseconds unblamed = 0;  // The part of that for which no rank is known so far.
    ProcessId last_sender = nobody;
    bool has_completed = false;
    // The Idleness that it is in.
    Nanoseconds idle_since = 0;
    Nanoseconds idle_counted_until = 0;
    Nanoseconds next_inquiry = 0;
    std::vector<report::Wait*> suspects;
    // The call before, if that was a poll which found nothing.
    const Tables::Site* vain_poll = nullptr;
    report::OpenCall spare_open{};
  };

  Thread& thread_of(const Call& call) noexcept {
    return usually(call.thread == recent_number_) ? *recent_thread_ : find_thread(call.thread);
  }
  [[gnu::noinline]] Thread& find_thread(int number) noexcept;
  [[gnu::noinline]] void set_clock_running();
  void use(const Call& call, bool is_file, const std::string& name);
  [[gnu::noinline]] void trace_message(const Thread& thread, const Operation& operation, int peer,
                                       int tag);
  [[gnu::noinline]] void begin_slice(Thread& thread, int number);

  void count(Thread& thread, const Operation& operation, const Send& send);
  void count(Thread& thread, const Operation& operation, const Receive& receive);
  void count(Thread& thread, const Operation& operation, const Collective& collective);
  void count(Thread& thread, const Operation& operation, const WindowAccess& access);
  void count(Thread& thread, const Operation& operation, const FileAccess& access);
  void count_size(int route, std::int64_t bytes);
  void count_flow(report::Route route, ProcessId peer, std::int64_t bytes);
  [[gnu::noinline]] void count_blocks(const Comm& comm, const Collective& collective);
  void expect_transfer(std::int64_t bytes) { longest_pending_ = std::max(longest_pending_, bytes); }
  report::Tally& tally_of(const Operation& operation) {
    return *tables_.site(operation.origin).tally;
  }

  void find_suspects(Thread& thread, const Awaited& what);
  static void blame_suspects(Thread& thread);

  RecordFile file_;
  report::Header& header_ = file_.header();
  Tables tables_{file_};
  Tracer tracer_;
  QuickClock clock_{tracer_.is_on()};  // A timeline compares the times of different ranks.
  std::vector<std::unique_ptr<Thread>> threads_;
  int recent_number_ = -1;
  Thread* recent_thread_ = nullptr;
  int threads_inside_ = 0;
  bool is_open_ = false;
  bool is_paused_ = false;
  bool clock_is_stale_ = false;
  std::int64_t pending_operations_ = 0;
  std::int64_t longest_pending_ = 0;  // In bytes, since nothing was pending.
};

}  // namespace tagline::observe

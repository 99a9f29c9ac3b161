// A descriptor to write to, such as mpiexec's standard output. It queues what a slow reader cannot
// take yet, so that signals, failures and the time limit are still acted on.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "launcher/system/event_loop.hpp"

namespace tagline::launcher {

class Sink {
 public:
  // `changed` is called when the backlog or the error may have changed.
  Sink(EventLoop& loop, int descriptor, std::function<void()> changed);
  ~Sink() { loop_.forget(descriptor_); }

  void write(std::string_view bytes);

  std::size_t backlog() const { return queue_.size() - written_; }
  // The errno of the write that failed, or zero. All that comes after a failure is dropped.
  int error() const { return error_; }

 private:
  void flush();

  EventLoop& loop_;
  int descriptor_;
  std::function<void()> changed_;
  std::size_t largest_write_;
  std::string queue_;
  std::size_t written_ = 0;
  int error_ = 0;
};

}  // namespace tagline::launcher

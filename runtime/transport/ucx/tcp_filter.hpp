// UCX's TCP has no authentication, and whoever connects to a rank can write its memory. So only the
// hosts of the job, and of jobs that it has met, get through to UCX's listeners. The kernel drops
// the packets of all others.
#pragma once

#include <sys/socket.h>

#include <deque>
#include <set>
#include <vector>

#include "runtime/transport/interfaces.hpp"

namespace tagline {

class TcpFilter {
 public:
  // It guards the listeners that the worker opens from now on. It begins by expecting hosts.
  TcpFilter();
  TcpFilter(const TcpFilter&) = delete;
  TcpFilter& operator=(const TcpFilter&) = delete;
  ~TcpFilter();

  bool has_listeners() const { return !listeners_.empty(); }

  void allow(const std::vector<IpAddress>& sources);
  void forbid(const std::vector<IpAddress>& sources);
  // A peer may learn of this process before this one learns of it. So between these two calls,
  // which nest, a connection from an unknown host is neither refused nor handed to UCX.
  void expect_hosts();
  void stop_expecting() noexcept;

  // Those two calls, as a scope. The filter may be null.
  class Expecting {
   public:
    explicit Expecting(TcpFilter* filter) : filter_(filter) {
      if (filter_) filter_->expect_hosts();
    }
    Expecting(const Expecting&) = delete;
    Expecting& operator=(const Expecting&) = delete;
    ~Expecting() {
      if (filter_) filter_->stop_expecting();
    }

   private:
    TcpFilter* filter_;
  };

 private:
  struct Calls;
  struct Caller {
    int listener;
    int socket;
    sockaddr_storage address;
    socklen_t length;
  };

  int next_caller(int listener, sockaddr* address, socklen_t* length);
  bool is_allowed(const Caller& caller) const;
  void hand_over();
  void filter(int listener) const;

  std::vector<int> listeners_;
  std::set<IpAddress> allowed_;
  std::deque<Caller> waiting_;
  int expecters_ = 1;
};

}  // namespace tagline

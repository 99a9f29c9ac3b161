#include "runtime/transport/ucx/tcp_filter.hpp"

#include <linux/filter.h>
#include <netinet/in.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "runtime/base/engine_lock.hpp"
#include "runtime/base/log.hpp"
#include "runtime/transport/ucx/async_thread.hpp"
#include "runtime/transport/ucx/library.hpp"
#include "runtime/transport/ucx/resources.hpp"

namespace tagline {
namespace {

// Beyond this many, the oldest is turned away. UCX tries again if it was a peer.
constexpr std::size_t most_waiting = 256;

// UCX's thread accepts the connections. The mutex is never held during a call of UCX.
constinit std::mutex mutex;
TcpFilter* active_filter = nullptr;

void remove_filter(int socket) {
  const int unused = 0;
  setsockopt(socket, SOL_SOCKET, SO_DETACH_FILTER, &unused, sizeof unused);
}

}  // namespace

struct TcpFilter::Calls {
  static int listen(int socket, int backlog) noexcept {
    if (const std::lock_guard guard(mutex); active_filter && engine_lock.is_held()) {
      or_die([&] { active_filter->listeners_.push_back(socket); });
    }
    return ::listen(socket, backlog);
  }

  static int accept(int listener, sockaddr* address, socklen_t* length) noexcept {
    if (const std::lock_guard guard(mutex);
        active_filter && std::ranges::count(active_filter->listeners_, listener) > 0) {
      return or_die([&] { return active_filter->next_caller(listener, address, length); });
    }
    return ::accept(listener, address, length);
  }
};

TcpFilter::TcpFilter() {
  for (const IpAddress& own : own_ip_addresses()) allowed_.insert(own);
  libucs().redirect("listen", Calls::listen);
  libucs().redirect("accept", Calls::accept);
  const std::lock_guard guard(mutex);
  active_filter = this;
}

TcpFilter::~TcpFilter() {
  const std::lock_guard guard(mutex);
  active_filter = nullptr;
  for (const Caller& caller : waiting_) close(caller.socket);
}

bool TcpFilter::is_allowed(const Caller& caller) const {
  return allowed_.contains(ip_address_of(reinterpret_cast<const sockaddr&>(caller.address)));
}

int TcpFilter::next_caller(int listener, sockaddr* address, socklen_t* length) {
  for (;;) {
    const auto known = std::ranges::find_if(waiting_, [&](const Caller& caller) {
      return caller.listener == listener && is_allowed(caller);
    });
    Caller caller{listener, -1, {}, sizeof caller.address};
    if (known != waiting_.end()) {
      caller = *known;
      waiting_.erase(known);
    } else {
      caller.socket = tame_descriptor(accept4(
          listener, reinterpret_cast<sockaddr*>(&caller.address), &caller.length, SOCK_CLOEXEC));
    }
    if (caller.socket < 0) return -1;
    if (is_allowed(caller)) {
      remove_filter(caller.socket);  // It is inherited, and would run for every packet.
      std::memcpy(address, &caller.address, std::min(*length, caller.length));
      *length = caller.length;
      return caller.socket;
    }
    waiting_.push_back(caller);
    if (waiting_.size() > (expecters_ > 0 ? most_waiting : 0)) {
      close(waiting_.front().socket);
      waiting_.pop_front();
    }
  }
}

void TcpFilter::allow(const std::vector<IpAddress>& sources) {
  {
    const std::lock_guard guard(mutex);
    const std::size_t before = allowed_.size();
    allowed_.insert(sources.begin(), sources.end());
    if (allowed_.size() == before) return;
    for (const int listener : listeners_) filter(listener);
  }
  hand_over();
}

void TcpFilter::forbid(const std::vector<IpAddress>& sources) {
  const std::lock_guard guard(mutex);
  for (const IpAddress& source : sources) allowed_.erase(source);
  for (const int listener : listeners_) filter(listener);
}

void TcpFilter::hand_over() {
  const auto next_listener = [&] {
    const std::lock_guard guard(mutex);
    const auto known =
        std::ranges::find_if(waiting_, [&](const Caller& caller) { return is_allowed(caller); });
    return known == waiting_.end() ? -1 : known->listener;
  };
  for (int listener = 0; (listener = next_listener()) >= 0;) run_ucx_handler(listener);
}

void TcpFilter::expect_hosts() {
  const std::lock_guard guard(mutex);
  if (expecters_++ == 0) std::ranges::for_each(listeners_, remove_filter);
}

void TcpFilter::stop_expecting() noexcept {
  const std::lock_guard guard(mutex);
  if (--expecters_ > 0) return;
  for (const Caller& caller : waiting_) close(caller.socket);
  waiting_.clear();
  or_die([&] {
    for (const int listener : listeners_) filter(listener);
  });
}

// It compares the last four bytes of the source. What passes wrongly, or because the list is too
// long for the kernel, is refused as it is accepted.
void TcpFilter::filter(int listener) const {
  if (expecters_ > 0) return;
  int family = 0;
  socklen_t length = sizeof family;
  getsockopt(listener, SOL_SOCKET, SO_DOMAIN, &family, &length);
  const auto source = static_cast<std::uint32_t>(SKF_NET_OFF + (family == AF_INET ? 12 : 20));
  std::vector<sock_filter> program{{BPF_LD | BPF_W | BPF_ABS, 0, 0, source}};
  for (const IpAddress& ip : allowed_) {
    std::uint32_t end = 0;
    std::memcpy(&end, &ip[12], sizeof end);
    program.push_back({BPF_JMP | BPF_JEQ | BPF_K, 0, 1, ntohl(end)});
    program.push_back({BPF_RET | BPF_K, 0, 0, UINT32_MAX});
  }
  program.push_back({BPF_RET | BPF_K, 0, 0, 0});
  const sock_fprog whole{static_cast<unsigned short>(program.size()), program.data()};
  if (program.size() > BPF_MAXINSNS ||
      setsockopt(listener, SOL_SOCKET, SO_ATTACH_FILTER, &whole, sizeof whole) != 0) {
    remove_filter(listener);
  }
}

}  // namespace tagline

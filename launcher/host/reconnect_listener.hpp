// Where ranks that have lost their sockets bring new ones; see runtime/bootstrap/reconnect.hpp.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "launcher/host/host.hpp"
#include "runtime/base/descriptor.hpp"

namespace tagline::launcher {

class ReconnectListener {
 public:
  using Handler = std::function<void(ProcessId, Descriptor pmi, Descriptor watch)>;

  ReconnectListener(EventLoop& loop, Handler reconnected);
  ReconnectListener(const ReconnectListener&) = delete;
  ReconnectListener& operator=(const ReconnectListener&) = delete;
  ~ReconnectListener() { loop_.forget(socket_.get()); }

  // Gives the assignment for the process's environment. `place` is PMI_FD, PMI_RANK and PMI_SIZE.
  std::string add_process(ProcessId process, Words place);

 private:
  void receive();

  EventLoop& loop_;
  Handler reconnected_;
  std::string name_;
  Descriptor socket_;
  std::map<std::string, ProcessId> by_password_;
};

}  // namespace tagline::launcher

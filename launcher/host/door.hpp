// Where ranks that have lost their sockets bring new ones; see runtime/bootstrap/door.hpp.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "launcher/host/host.hpp"
#include "runtime/base/descriptor.hpp"

namespace tagline::launcher {

class Door {
 public:
  using Arrival = std::function<void(ProcessId, Descriptor pmi, Descriptor watch)>;

  Door(EventLoop& loop, Arrival arrived);
  Door(const Door&) = delete;
  Door& operator=(const Door&) = delete;
  ~Door() { loop_.forget(socket_.get()); }

  // Gives the assignment for the process's environment. `place` is PMI_FD, PMI_RANK and PMI_SIZE.
  std::string invite(ProcessId process, Words place);

 private:
  void answer();

  EventLoop& loop_;
  Arrival arrived_;
  std::string name_;
  Descriptor socket_;
  std::map<std::string, ProcessId> by_password_;
};

}  // namespace tagline::launcher

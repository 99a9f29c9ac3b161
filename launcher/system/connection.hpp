// A pipe or socket that the loop reads, and writes without ever blocking.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "launcher/system/event_loop.hpp"
#include "runtime/base/descriptor.hpp"

namespace tagline::launcher {

class Connection {
 public:
  // Gets what arrives, and then no bytes, once, at the end.
  using Receiver = std::function<void(std::string_view)>;

  Connection(EventLoop& loop, Descriptor descriptor, Receiver receiver);
  ~Connection() { loop_.forget(descriptor_.get()); }

  // For sockets. What is sent to a peer that has gone is dropped.
  void send(std::string_view bytes);
  // Delivers what has arrived by now, even while held.
  void drain();
  // While held, nothing is read, so that the writer has to wait.
  void hold(bool held);
  void close();

 private:
  std::size_t receive();
  void flush();
  void watch();

  EventLoop& loop_;
  Descriptor descriptor_;
  Receiver receiver_;
  std::string unsent_;
  bool held_ = false;
  bool awaits_room_ = false;
};

}  // namespace tagline::launcher

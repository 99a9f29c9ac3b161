// One channel to one process: the descriptor that it inherited, or one that it reconnected with.
#pragma once

#include <memory>

#include "launcher/system/connection.hpp"

namespace tagline::launcher {

class ProcessChannel {
 public:
  // If `may_be_replaced`, closing the descriptor unused does not end the channel while the process
  // runs.
  ProcessChannel(EventLoop& loop, Descriptor inherited, bool may_be_replaced,
                 Connection::Receiver receiver);
  ProcessChannel(const ProcessChannel&) = delete;
  ProcessChannel& operator=(const ProcessChannel&) = delete;

  // It serves until it is closed. The inherited one then serves again.
  void replace(Descriptor replacement);
  void send(std::string_view bytes) { (has_replacement_ ? *replacement_ : inherited_).send(bytes); }
  void hold(bool held) { inherited_.hold(held); }
  // Delivers what has arrived by now.
  void process_exited();
  void close();

 private:
  void end_if_closed();

  EventLoop& loop_;
  Connection::Receiver receiver_;
  Connection inherited_;
  std::unique_ptr<Connection> replacement_;
  bool may_be_replaced_;
  bool has_inherited_ = true;
  bool has_replacement_ = false;
  bool has_ended_ = false;
};

}  // namespace tagline::launcher

// The program that started this mpiexec in order to spawn. It stands in the place of the first job.
#pragma once

#include <functional>
#include <optional>

#include "launcher/system/connection.hpp"

namespace tagline::launcher {

struct SingletonSocket {
  // Takes the socket from standard input, and closes the rest that the program left open. Only the
  // front can do this, because it is the program's child.
  static SingletonSocket inherit();

  pid_t process;
  Descriptor socket;
  Descriptor death;  // Turns readable when it exits. Old kernels have none.
};

class Singleton {
 public:
  // `received` gets no bytes when the program hangs up, after which it waits for mpiexec to exit.
  Singleton(EventLoop& loop, SingletonSocket inherited, Connection::Receiver received,
            std::function<void()> died);
  Singleton(const Singleton&) = delete;
  Singleton& operator=(const Singleton&) = delete;
  ~Singleton() { loop_.forget(death_.get()); }

  bool is_connected() const { return is_connected_; }
  void send(std::string_view bytes) { connection_.send(bytes); }
  void hang_up() { connection_.close(); }
  // It does nothing once either end has hung up.
  void signal(int signal) const;

 private:
  EventLoop& loop_;
  pid_t process_;
  Descriptor death_;
  bool is_connected_ = true;
  Connection connection_;
};

}  // namespace tagline::launcher

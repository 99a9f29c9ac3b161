// One end of the connection between mpiexec and an agent: whole messages, and signs of life.
#pragma once

#include <memory>

#include "launcher/remote/message.hpp"
#include "launcher/system/connection.hpp"
#include "launcher/system/sink.hpp"

namespace tagline::launcher {

// It must last as long as its loop turns.
class Link {
 public:
  class Listener {
   public:
    // May throw MalformedMessage.
    virtual void on_message(MessageType type, std::string_view fields) = 0;
    // The other end is silent, or makes no sense. Nothing more is delivered.
    virtual void broke(const std::string& reason) = 0;
    virtual void hung_up() {}
    virtual void greeted() {}
    virtual void backlog_changed() {}

   protected:
    ~Listener() = default;
  };

  // A login script may print, and may even read, before the agent runs. So the agent begins with a
  // greeting, and mpiexec's end skips what comes before it and sends nothing until then.
  enum class End : std::uint8_t { mpiexec, agent };

  Link(EventLoop& loop, Listener& listener, End end)
      : loop_(loop), listener_(listener), is_greeted_(end == End::agent) {}
  // `timeout` is the longest silence that is borne; zero bears any.
  void open(Descriptor input, Descriptor output, Duration timeout);

  template <class... Fields>
  void send(MessageType type, const Fields&... fields) {
    send_frame(serialize(type, fields...));
  }

  std::size_t backlog() const { return sink_ ? sink_->backlog() : 0; }
  bool is_greeted() const { return is_greeted_; }
  // The last line that came before the greeting, which may say why there is none.
  std::string last_login_line() const;
  void shorten_timeout(Duration timeout);
  // Delivers what has arrived by now.
  void drain() { connection_->drain(); }
  // From now on nothing is sent or delivered.
  void abandon() { is_abandoned_ = true; }

 private:
  void send_frame(std::string_view body);
  void receive(std::string_view bytes);
  void seek_greeting();
  void deliver_frames();
  void beat();
  void break_off(const std::string& reason);

  EventLoop& loop_;
  Listener& listener_;
  Descriptor output_;
  std::unique_ptr<Sink> sink_;
  std::unique_ptr<Connection> connection_;
  Duration timeout_{0};
  Duration interval_{1000};
  Duration silence_{0};
  std::string unread_;
  std::string held_;  // Until the greeting.
  bool is_greeted_;
  bool is_abandoned_ = false;
};

}  // namespace tagline::launcher

// Sends active messages through UCX, and hands those that arrive to their handlers.
#pragma once

#include <vector>

#include "runtime/transport/active_message.hpp"
#include "runtime/transport/activity.hpp"
#include "runtime/transport/endpoints.hpp"

namespace tagline {

class ActiveMessages final : public AmPort {
 public:
  ActiveMessages(Worker& worker, Endpoints& endpoints, Activity& activity);
  ActiveMessages(const ActiveMessages&) = delete;
  ActiveMessages& operator=(const ActiveMessages&) = delete;

  void set_handler(AmType type, AmHandler* handler) override;
  void send(ProcessId to, AmType type, std::string_view payload) override;
  void send(ReturnPath to, AmType type, std::string_view payload) override;
  // Of AmType::watch. It follows all that was sent before, whichever rail that took.
  void send_marker(ReturnPath to, std::string_view payload);

  bool has_arrivals() const { return !inbox_.empty(); }
  void dispatch();

 private:
  void arrive(ActiveMessage message);

  std::vector<ActiveMessage> inbox_;
  Endpoints& endpoints_;
  Activity& activity_;
  AmHandler* handlers_[static_cast<int>(AmType::count)] = {};
  std::vector<ActiveMessage> unhandled_;  // Of types that have no handler yet.
};

}  // namespace tagline

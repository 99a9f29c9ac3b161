// Sends active messages through UCX, and hands those that arrive to their handlers.
#pragma once

#include <memory>
#include <vector>

#include <unordered_set>
#include "runtime/base/object.hpp"
#include "runtime/transport/active_message.hpp"
#include "runtime/transport/activity.hpp"
#include "runtime/transport/endpoints.hpp"

namespace tagline {

class ActiveMessages final : public AmPort {
 public:
  ActiveMessages(Worker& worker, Endpoints& endpoints, Activity& activity);

  void set_handler(AmType type, AmHandler* handler) override;
  void send(ProcessId to, AmType type, std::string_view payload) override;
  void send(ReturnPath to, AmType type, std::string_view payload) override;
  // `token` has one more owner for as long as the message needs this process's polls to leave.
  void send(ProcessId to, AmType type, std::string_view payload, const Object& token);
  // Of AmType::watch. It follows all that was sent before, whichever rail that took.
  void send_marker(ReturnPath to, std::string_view payload);

  // Nothing waits any longer for what is on its way to a process that has gone.
  void abandon(ucp_ep* endpoint);

  bool has_arrivals() const { return !inbox_.empty(); }
  void dispatch();

 private:
  struct Outgoing {
    std::string bytes;
    std::int64_t* unfinished_sends = nullptr;  // Null for one that does not count.
    Ref<const Object> token;
    ucp_ep* endpoint = nullptr;
    std::unordered_set<Outgoing*>* listed_in = nullptr;
  };

  void arrive(ActiveMessage message);
  ActiveMessage read(std::string_view bytes, ucp_ep* reply_endpoint) const;
  ReturnPath path_to(ProcessId process);
  ReturnPath resolve(ReturnPath path, AmType type);
  void post(ReturnPath to, AmType type, std::string_view payload, const Object* token);

  std::vector<ActiveMessage> inbox_;
  // These two only keep their memory for the next message.
  std::vector<ActiveMessage> spare_inbox_;
  std::unique_ptr<Outgoing> spare_outgoing_;
  Endpoints& endpoints_;
  Activity& activity_;
  std::unordered_set<Outgoing*> queued_;  // Only where deaths are tolerated.
  AmHandler* handlers_[static_cast<int>(AmType::count)] = {};
  std::vector<ActiveMessage> unhandled_;  // Of types that have no handler yet.
};

}  // namespace tagline

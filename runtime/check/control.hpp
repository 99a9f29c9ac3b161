// How the checks of two ranks tell each other of their calls. A program's message has no header, so
// this travels beside it as an active message.
#pragma once

#include <string>
#include <string_view>

#include "runtime/check/finding.hpp"
#include "runtime/comm/comm.hpp"

namespace tagline::check {

enum class Topic : std::uint8_t { send, lost_send, collective, accesses, start, leaks };

struct ControlMessage {
  Topic topic;
  ProcessId from;
  const Site* site;
  std::string_view body;
};

// `body` is what wire.hpp can take apart again. Other sites that it names must have been
// introduced.
void send_control(Services& services, ProcessId to, Topic topic, Site& site, std::string_view body);
void introduce(Services& services, ProcessId to, Site& site);
// Empty for an introduction.
std::optional<ControlMessage> parse_control(std::string_view payload);

// What the checks keep with a communicator.
struct CommState final : Object {
  // Null if it has ranks of another job, which may not be checked.
  static CommState* of(Comm& comm);

  bool is_within_job = true;
  std::uint32_t collectives = 0;
};

}  // namespace tagline::check

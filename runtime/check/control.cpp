#include "runtime/check/control.hpp"

#include "runtime/base/lasting.hpp"

namespace tagline::check {
namespace {

// An introduction of a call site has none of the topics.
constexpr std::uint32_t introduction = 255;

struct Header {
  std::uint64_t site;
  ProcessId from;
  std::uint32_t topic;
};

struct Draft {
  std::string bytes;
};

void send_with_header(Services& services, ProcessId to, Header header, std::string_view body) {
  std::string& bytes = lasting<Draft>().bytes;
  bytes.assign(bytes_of(header)).append(body);
  services.progress.transport().active_messages.send(to, AmType::check, bytes);
}

bool is_within_job(const Group& group) {
  for (int rank = 0; rank < group.size(); ++rank) {
    if (group.process(rank) >= standing().job_size) return false;
  }
  return true;
}

}  // namespace

void introduce(Services& services, ProcessId to, Site& site) {
  if (!site.known_to.insert(to).second) return;
  send_with_header(services, to, {site.id, services.self, introduction},
                   serialize(site.function, site.place));
}

void send_control(Services& services, ProcessId to, Topic topic, Site& site,
                  std::string_view body) {
  introduce(services, to, site);
  send_with_header(services, to, {site.id, services.self, static_cast<std::uint32_t>(topic)}, body);
}

std::optional<ControlMessage> parse_control(std::string_view payload) {
  const auto header = take<Header>(payload);
  Site& site = standing().sites.with_id(header.site);
  if (header.topic != introduction)
    return ControlMessage{static_cast<Topic>(header.topic), header.from, &site, payload};
  auto function = take<std::string>(payload);
  site.name(std::move(function), take<CodePlace>(payload));
  return {};
}

CommState* CommState::of(Comm& comm) {
  if (!comm.check_state) {
    get_or_make(comm.check_state).is_within_job =
        check::is_within_job(comm.group()) && check::is_within_job(comm.peers());
  }
  return comm.check_state->is_within_job ? comm.check_state.get() : nullptr;
}

}  // namespace tagline::check

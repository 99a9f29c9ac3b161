#include "runtime/comm/keyed_messages.hpp"

#include <map>
#include <optional>

#include "runtime/base/wire.hpp"
#include "runtime/comm/comm.hpp"
#include "runtime/progress/progress.hpp"

namespace tagline {
namespace {

using Reader = std::function<void(std::string_view)>;

// A multimap keeps equal keys in the order of insertion.
template <class T>
std::optional<T> take_oldest(std::multimap<std::string, T>& queue, const std::string& key) {
  const auto oldest = queue.lower_bound(key);
  if (oldest == queue.end() || oldest->first != key) return std::nullopt;
  return std::move(queue.extract(oldest).mapped());
}

}  // namespace

class KeyedMessages final : public Object, private AmHandler {
 public:
  explicit KeyedMessages(Transport& transport) {
    transport.active_messages.set_handler(AmType::keyed, this);
  }

  void expect(const std::string& key, Reader read) {
    if (const auto body = take_oldest(unread_, key)) return read(*body);
    readers_.emplace(key, std::move(read));
  }

 private:
  void handle(ActiveMessage& message) override {
    std::string_view rest = message.payload;
    const auto key_length = take<std::size_t>(rest);
    const std::string key(rest.substr(0, key_length));
    const std::string_view body = rest.substr(key_length);
    if (const auto read = take_oldest(readers_, key)) return (*read)(body);
    unread_.emplace(key, body);
  }

  std::multimap<std::string, std::string> unread_;
  std::multimap<std::string, Reader> readers_;
};

void send_keyed(Services& services, ProcessId to, std::string_view key, std::string_view body) {
  services.progress.transport().active_messages.send(to, AmType::keyed,
                                                     text(bytes_of(key.size()), key, body));
}

void expect_keyed(Services& services, const std::string& key, Reader read) {
  get_or_make(services.keyed_messages, services.progress.transport()).expect(key, std::move(read));
}

std::string await_keyed(const Comm& comm, const std::string& key, const Awaited& what) {
  Services& services = comm.services();

  // The reader outlives this call if the wait throws.
  struct Slot : Object {
    std::optional<std::string> body;
  };
  const auto slot = make<Slot>();
  expect_keyed(services, key, [slot](std::string_view body) { slot->body = body; });
  services.progress.wait(what, [&] { return slot->body || comm.end_of_collectives(); });
  if (const auto loss = comm.end_of_collectives()) loss->raise();
  return std::move(slot->body).value_or("");
}

}  // namespace tagline

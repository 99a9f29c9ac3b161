#include "runtime/rma/service.hpp"

#include "runtime/base/log.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/rma/window.hpp"

namespace tagline::rma {

Service& Service::of(Services& services) { return get_or_make(services.window_service, services); }

Service::Service(Services& services)
    : progress_(services.progress),

      pump_(pump()) {
  pump_.start();
  progress_.helper().do_chores = [this] { return do_chores(); };
  progress_.transport().active_messages.set_handler(AmType::window_commands, this);
  progress_.transport().active_messages.set_handler(AmType::window_replies, this);
}

Service::~Service() = default;

void Service::dismiss(std::uint64_t id) {
  windows_.erase(id);
  do_chores();
}

void Service::handle(ActiveMessage& message) {
  std::string_view bytes = message.payload;
  const auto header = take<BatchHeader>(bytes);
  const auto found = windows_.find(header.window_id);
  if (found == windows_.end()) return;  // A wake-up may outlive its window.
  if (found->second->loss()) return;
  const auto sender = static_cast<int>(header.sender);
  if (message.type == AmType::window_commands) {
    found->second->server_of(sender).hear(header.number, std::move(message.payload));
  } else {
    found->second->origin_for(sender).hear(header.number, std::move(message.payload));
  }
}

void Service::schedule(Chore& chore) noexcept {
  if (!std::exchange(chore.is_due_, true)) or_die([&] { chores_.emplace_back(&chore); });
  if (!std::exchange(pump_is_scheduled_, true)) progress_.schedule(pump_resumption_);
  progress_.sleepers().alert();
}

bool Service::do_chores() noexcept {
  const bool any = !chores_.empty();
  try {
    // A chore may add others.
    for (std::size_t done = 0; done < chores_.size();) {
      Chore& chore = *chores_[done++];
      chore.is_due_ = false;
      chore.proceed();
    }
  } catch (...) {
    die_of_exception();
  }
  chores_.clear();
  return any;
}

// Has the program's own polls do the chores.
Task Service::pump() {
  const Parking parking{{}, pump_resumption_};
  for (;;) {
    co_await parking;
    do_chores();
    pump_is_scheduled_ = false;
  }
}

}  // namespace tagline::rma

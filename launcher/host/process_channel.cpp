#include "launcher/host/process_channel.hpp"

#include <utility>

namespace tagline::launcher {

ProcessChannel::ProcessChannel(EventLoop& loop, Descriptor inherited, bool may_be_replaced,
                               Connection::Receiver receiver)
    : loop_(loop),
      receiver_(std::move(receiver)),
      inherited_(loop, std::move(inherited),
                 [this](std::string_view bytes) {
                   has_inherited_ = !bytes.empty();
                   if (bytes.empty()) return end_if_closed();
                   may_be_replaced_ = false;
                   receiver_(bytes);
                 }),
      may_be_replaced_(may_be_replaced) {}

void ProcessChannel::replace(Descriptor replacement) {
  if (replacement_) replacement_->drain();
  if (has_ended_) return;
  replacement_ =
      std::make_unique<Connection>(loop_, std::move(replacement), [this](std::string_view bytes) {
        has_replacement_ = !bytes.empty();
        bytes.empty() ? end_if_closed() : receiver_(bytes);
      });
  has_replacement_ = true;
}

void ProcessChannel::process_exited() {
  may_be_replaced_ = false;
  inherited_.drain();
  if (replacement_) replacement_->drain();
  end_if_closed();
}

void ProcessChannel::close() {
  process_exited();
  inherited_.close();
  if (replacement_) replacement_->close();
}

void ProcessChannel::end_if_closed() {
  if (has_inherited_ || has_replacement_ || may_be_replaced_) return;
  if (!std::exchange(has_ended_, true)) receiver_({});
}

}  // namespace tagline::launcher

// What becomes of a window when one of its ranks dies.
#include <algorithm>

#include "runtime/failure/monitor.hpp"
#include "runtime/rma/origin.hpp"
#include "runtime/rma/server.hpp"
#include "runtime/rma/window.hpp"

namespace tagline::rma {

void Window::note_damage() {
  has_remote_ranks_ = true;  // No flush is skipped then.
  if (comm_->end_of_collectives()) break_down();
}

// With no epoch left, every call takes a path that looks for damage.
void Window::break_down() {
  if (loss_) return;
  const Damage& damage = *comm_->damage();
  const Loss loss = damage.end_of_collectives ? *damage.end_of_collectives : damage.deaths.front();
  loss_ = loss;
  locks_all_.reset();
  locks_ = 0;
  fence_ = Fence::closed;
  for (Peer& peer : peers_) peer.access = Access::none;
  for (const auto& [rank, origin] : origins_) origin->give_up(loss);
  comm_->services().failures->give_up(*comm_, loss);
}

// The program may reuse its buffers after the error, and the window's memory after free().
void Window::await_transfers() {
  break_down();
  const auto is_over = [&] {
    return std::ranges::none_of(origins_,
                                [](const auto& one) { return one.second->needs_buffers(); }) &&
           std::ranges::none_of(servers_,
                                [](const auto& one) { return one.second->is_moving_data(); });
  };
  const DescribedBy others([&](Needs& needs) {
    needs.items.push_back(
        {text("on ", label(), ", waiting for transfers to end"), comm_->group().members()});
  });
  comm_->progress().wait(others, is_over);
}

void Window::raise_loss() {
  await_transfers();
  loss_.value_or(Loss::revocation()).raise();
}

}  // namespace tagline::rma

#include "runtime/transport/casualties.hpp"

#include <algorithm>

#include "runtime/base/log.hpp"
#include "runtime/transport/transfer.hpp"

namespace tagline {

std::optional<Loss> Casualties::death_of(ProcessId process) const {
  const auto found = dead_.find(process);
  return found == dead_.end() ? std::nullopt : std::optional(found->second);
}

void Casualties::add(Loss death) { dead_.emplace(death.dead, death); }

void Casualties::suspect(ProcessId process, std::string_view detail) noexcept {
  if (dead_.contains(process)) return;
  or_die([&] {
    suspects_.try_emplace(process, Suspicion{monotonic_now(), std::string(detail)});
    if (on_suspicion) on_suspicion();
  });
}

Transfer** Casualties::park(ProcessId peer, int ucx_status) noexcept {
  suspect(peer, "");
  return or_die([&] { return &parked_.emplace_back(Parked{peer, ucx_status, nullptr}).transfer; });
}

bool Casualties::unpark(const Transfer& transfer) {
  if (std::erase_if(parked_, [&](const Parked& one) { return one.transfer == &transfer; }) == 0)
    return false;
  if (std::ranges::count(parked_, some_sender, &Parked::peer) == 0) suspects_.erase(some_sender);
  return true;
}

void Casualties::release(ProcessId process, std::optional<Loss> loss) {
  suspects_.erase(process);
  std::erase_if(parked_, [&](const Parked& one) {
    if (one.peer != process) return false;
    if (one.transfer) loss ? one.transfer->lose(*loss) : one.transfer->end(one.ucx_status);
    return true;
  });
}

}  // namespace tagline

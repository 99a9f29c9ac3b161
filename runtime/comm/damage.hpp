// What deaths and revocation have done to a communicator, as data. runtime/failure keeps it.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "runtime/base/object.hpp"
#include "runtime/transport/loss.hpp"

namespace tagline {

struct Damage final : Object {
  std::optional<Loss> death_of(ProcessId process) const {
    const auto found = std::ranges::find(deaths, process, &Loss::dead);
    return found == deaths.end() ? std::nullopt : std::optional(*found);
  }

  std::optional<Loss> first_unacknowledged() const {
    return acknowledged < deaths.size() ? std::optional(deaths[acknowledged]) : std::nullopt;
  }

  // Of its members, in both groups. Every process learns of them in the same order.
  std::vector<Loss> deaths;
  std::size_t acknowledged = 0;

  // With which every collective fails from now on.
  std::optional<Loss> end_of_collectives;

  // With which everything does: it is revoked, or it is that of a window that has lost a rank.
  std::optional<Loss> end_of_all;
  bool has_recalled_all = false;
};

}  // namespace tagline

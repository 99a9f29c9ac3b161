#include "runtime/watch/description.hpp"

namespace tagline::watch {

void Survey::add(Survey more) {
  ranks.merge(more.ranks);
  callers.merge(more.callers);
  // That has left behind the calls that both have.
  for (const auto& [call, others] : more.callers) {
    std::vector<ProcessId>& all = callers.at(call);
    all.insert(all.end(), others.begin(), others.end());
  }
}

}  // namespace tagline::watch

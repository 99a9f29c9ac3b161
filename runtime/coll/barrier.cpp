#include "runtime/coll/messages.hpp"

namespace tagline::coll::messages {

// Dissemination: after round k a rank has heard, at some remove, from the 2^k ranks before it.
Task barrier(Exchange& x) {
  for (int step = 1; step < x.size(); step *= 2) {
    x.relay(nothing(), x.ahead(step));
    x.expect(nothing(), x.behind(step));
    co_await x.finished();
  }
}

}  // namespace tagline::coll::messages

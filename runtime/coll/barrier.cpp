#include "runtime/coll/collectives.hpp"

namespace tagline::coll {

// Dissemination: after round k a rank has heard, at some remove, from the 2^k ranks before it.
Task barrier(Exchange& x) {
  for (int step = 1; step < x.size(); step *= 2) {
    x.send(nothing(), x.ahead(step));
    x.receive(nothing(), x.behind(step));
    co_await x.finished();
  }
}

}  // namespace tagline::coll

#include <bit>

#include "runtime/coll/collectives.hpp"

namespace tagline::coll {

// A binomial tree. Counted from the root, a rank hears from the one without its lowest set bit, and
// passes the data on to those with one lower bit added: log2(size) steps.
Task broadcast(Exchange& x, Buffer data, int root) {
  const int place = x.behind(root);
  const int lowest_bit =
      place == 0 ? static_cast<int>(std::bit_ceil<unsigned>(x.size())) : place & -place;
  if (place != 0) {
    x.receive(data, x.behind(lowest_bit));
    co_await x.finished();
  }
  for (int step = lowest_bit / 2; step > 0; step /= 2) {
    if (place + step < x.size()) x.send(data, x.ahead(step));
  }
  co_await x.finished();
}

}  // namespace tagline::coll

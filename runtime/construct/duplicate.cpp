#include "runtime/construct/duplicate.hpp"

#include <algorithm>

#include "runtime/coll/collectives.hpp"

namespace tagline::construct {

Ref<Comm> private_copy(Comm& comm) {
  Services& services = comm.services();
  ContextRange own = services.reserve_contexts(comm.size());
  std::vector<ContextPosition> positions(comm.size());
  positions[comm.rank()] = own.position();
  coll::Exchange x(comm, coll::Kind::duplicate);
  x.run(coll::allgather(x, {positions.data(), comm.size(), &predefined_type(Predefined::uint64)}));
  services.contexts.skip_past(*std::max_element(positions.begin(), positions.end()),
                              own.rank_mask());
  return make<Comm>(services, &comm.group(), std::move(own), PeerBases(positions));
}

}  // namespace tagline::construct

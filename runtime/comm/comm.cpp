#include "runtime/comm/comm.hpp"

namespace tagline {

Comm::Comm(Services& services, Ref<const Group> group, ContextRange own, PeerBases bases)
    : services_(services),
      progress_(services.progress),
      peers_(std::move(group)),
      rank_(peers_->rank()),
      own_(std::move(own)),
      bases_(std::move(bases)) {
  own_.set_owner(*this);
}

Comm::Comm(Ref<Comm> local, Ref<const Group> remote, ContextRange own, PeerBases bases)
    : services_(local->services_),
      progress_(local->progress_),
      peers_(std::move(remote)),
      local_(std::move(local)),
      rank_(local_->rank_),
      own_(std::move(own)),
      bases_(std::move(bases)) {
  own_.set_owner(*this);
}

void Comm::move_to(ContextRange own) {
  own_ = std::move(own);
  own_.set_owner(*this);
}

std::string Comm::label() const { return name.empty() ? "an unnamed communicator" : name; }

}  // namespace tagline

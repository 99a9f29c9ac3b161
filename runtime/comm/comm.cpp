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
  announce();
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
  local_->revoked_with = this;
  announce();
}

Comm::~Comm() {
  if (local_) local_->revoked_with = nullptr;
}

void Comm::announce() {
  if (rarely(services_.comm_observer)) services_.comm_observer->made(*this);
}

void Comm::learn_bases(PeerBases bases, CommIdentity identity) {
  bases_ = std::move(bases);
  identity_ = identity;
  announce();
}

void Comm::narrow_to(Ref<const Group> group, Ref<const Group> remote) {
  rank_ = group->rank();
  if (local_) local_->narrow_to(group, nullptr);
  peers_ = std::move(local_ ? remote : group);
  plain_peers_ = peers_->size();
  damage_ = nullptr;
}

Damage& Comm::take_damage() {
  plain_peers_ = 0;
  return get_or_make(damage_);
}

void Comm::move_to(ContextRange own) {
  own_ = std::move(own);
  own_.set_owner(*this);
}

std::string Comm::label() const { return name.empty() ? "an unnamed communicator" : name; }

}  // namespace tagline

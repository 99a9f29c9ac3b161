// A communicator, as data. runtime/construct makes them.
#pragma once

#include <string>

#include <functional>
#include <map>
#include "runtime/base/attributes.hpp"
#include "runtime/base/error_handler.hpp"
#include "runtime/base/info.hpp"
#include "runtime/comm/damage.hpp"
#include "runtime/comm/group.hpp"
#include "runtime/comm/services.hpp"
#include "runtime/comm/topology.hpp"
#include "runtime/progress/progress.hpp"
#include "runtime/progress/request.hpp"

namespace tagline {

namespace failure {
class Party;
}

namespace p2p {
class SendBuffer;
}
namespace check {
struct CommState;
}
namespace coll {
class PersistentSequence;
struct Queues;
class State;
}  // namespace coll

// No two communicators ever have the same, and all ranks of one agree on it.
struct CommIdentity {
  ProcessId leader;
  ContextPosition position;  // Of the leader's range.
};

// "Peers" are the ranks that a send or receive names: the remote group of an intercommunicator, and
// otherwise the communicator's own group.
class Comm final : public ErrorTarget {
 public:
  // An intracommunicator.
  Comm(Services& services, Ref<const Group> group, ContextRange own, PeerBases bases);
  // An intercommunicator. `local` spans its local group, and is private to it.
  Comm(Ref<Comm> local, Ref<const Group> remote, ContextRange own, PeerBases bases);

  ~Comm() override;

  int rank() const { return rank_; }
  int size() const { return group().size(); }
  const Group& group() const { return local_ ? *local_->peers_ : *peers_; }
  const Group& peers() const { return *peers_; }
  bool is_inter() const { return static_cast<bool>(local_); }
  // Only of an intercommunicator.
  Comm& local() const { return *local_; }

  Services& services() const { return services_; }
  Progress& progress() const { return progress_; }
  Transport& transport() const { return transport_; }

  Envelope envelope_to(int peer, int tag, Traffic traffic = Traffic::user) const {
    return Envelope::of(traffic, bases_.of(peer) + rank_, tag);
  }
  // `peer` may be any_source, and `tag` any_tag.
  Pattern pattern_from(int peer, int tag, Traffic traffic = Traffic::user) const {
    const bool any_peer = peer == any_source;
    const Envelope ignored = Envelope::of(Traffic::user, any_peer ? own_.rank_mask() : 0,
                                          tag == any_tag ? Envelope::tag_mask : 0);
    return {Envelope::of(traffic, own_.base() + (any_peer ? 0 : peer), tag == any_tag ? 0 : tag),
            ~ignored.bits};
  }
  int source_of(Envelope received) const {
    return static_cast<int>(received.context() - own_.base());
  }
  std::uint32_t base_of(int peer) const { return bases_.of(peer); }
  const ContextRange& own_range() const { return own_; }
  // Ends the making of a communicator that exists before its ranks have heard from each other.
  void learn_bases(PeerBases bases, CommIdentity identity);
  const std::optional<CommIdentity>& identity() const { return identity_; }
  // Only before that. `remote` is null for an intracommunicator.
  void move_to(ContextRange own);
  void narrow_to(Ref<const Group> group, Ref<const Group> remote);

  // Null as long as all is well.
  Damage* damage() const { return damage_.get(); }
  Damage& take_damage();

  // Whether the rank is a peer, and all is well.
  bool is_plain_peer(int rank) const { return static_cast<unsigned>(rank) < plain_peers_; }

  // Nothing unless every collective on it fails, or every call.
  std::optional<Loss> end_of_collectives() const {
    return damage_ ? damage_->end_of_collectives : std::nullopt;
  }
  std::optional<Loss> end_of_all() const { return damage_ ? damage_->end_of_all : std::nullopt; }
  void require_unrevoked() const {
    if (const auto loss = end_of_all()) loss->raise();
  }

  // Each is called whenever its damage has changed, and its key is kept alive meanwhile.
  std::map<const Object*, std::function<void()>> damage_observers;

  // A communicator with which this one is revoked.
  const Comm* revoked_with = nullptr;

  // For messages: its name, or "an unnamed communicator".
  std::string label() const;

  std::string name;
  Attributes attributes;
  Ref<const Topology> topology;  // Null if it has none.
  Ref<const Info> hints;         // Null if it was given none.
  // How many collectives of each form have been called on it.
  std::uint32_t collective_sequence = 0;
  std::uint32_t nonblocking_sequence = 0;
  std::uint32_t persistent_sequence = 0;
  // State of the folders that come later, made when it is first needed.
  Ref<p2p::SendBuffer> send_buffer;
  Ref<coll::State> collective_state;
  Ref<coll::State> nonblocking_state;
  Ref<coll::PersistentSequence> persistent_state;
  Ref<coll::Queues> queues;
  Ref<check::CommState> check_state;
  Ref<failure::Party> party;

 private:
  void announce();

  Services& services_;
  Progress& progress_;
  Transport& transport_ = progress_.transport();
  Ref<const Group> peers_;
  Ref<Comm> local_;
  int rank_;
  unsigned plain_peers_ = peers_->size();
  Ref<Damage> damage_;
  ContextRange own_;
  PeerBases bases_;
  std::optional<CommIdentity> identity_;
};

}  // namespace tagline

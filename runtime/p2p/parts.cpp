#include "runtime/p2p/parts.hpp"

#include "runtime/base/text.hpp"

namespace tagline::p2p {

Status status_without_message(const Comm& comm, const Transfer& transfer) {
  if (transfer.outcome() == Outcome::cancelled) return {.cancelled = true};
  const int dead =
      transfer.loss().is_revocation() ? Group::no_rank : comm.peers().rank_of(transfer.loss().dead);
  return {dead == Group::no_rank ? any_source : dead};
}

Need need_of_send(const Comm& comm, int destination, int tag) {
  return {text("to rank ", destination, ", tag ", tag, ", on ", comm.label(),
               is_buffering_off ? " (--check lets no send be buffered)" : ""),
          {comm.peers().process(destination)}};
}

Need need_of_receive(const Comm& comm, int source, int tag) {
  const bool from_any = source == any_source;
  return {text("from ", from_any ? "any rank" : text("rank ", source), ", ",
               tag == any_tag ? "any tag" : text("tag ", tag), ", on ", comm.label()),
          from_any ? comm.peers().members() : std::vector{comm.peers().process(source)}};
}

}  // namespace tagline::p2p

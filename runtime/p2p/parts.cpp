#include "runtime/p2p/parts.hpp"

#include "runtime/base/text.hpp"

namespace tagline::p2p {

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

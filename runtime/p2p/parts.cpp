#include "runtime/p2p/parts.hpp"

#include "runtime/base/text.hpp"

namespace tagline::p2p {

Need need_of_send(const Comm& comm, int destination, int tag) {
  return {text("to rank ", destination, ", tag ", tag, ", on ", comm.label()),
          {comm.peers().process(destination)}};
}

Need need_of_receive(const Comm& comm, int source, int tag) {
  const bool from_any = source == any_source;
  return {text("from ", from_any ? "any rank" : text("rank ", source), ", ",
               tag == any_tag ? "any tag" : text("tag ", tag), ", on ", comm.label()),
          from_any ? comm.peers().members() : std::vector{comm.peers().process(source)}};
}

std::vector<std::byte> snapshot(const Buffer& data) {
  if (data.is_contiguous()) return {data.start(), data.start() + data.bytes()};
  const Ref<Stream> stream = open_for_sending(data);
  std::vector<std::byte> bytes(stream->size());
  for (std::int64_t done = 0; done < stream->size();) {
    done += stream->read(done, bytes.data() + done, stream->size() - done);
  }
  stream->finish();
  return bytes;
}

}  // namespace tagline::p2p

#include "runtime/construct/census.hpp"

#include "runtime/coll/collectives.hpp"
#include "runtime/datatype/record_buffer.hpp"

namespace tagline::construct {

Task take_census(coll::Exchange& x, Entry own, Census& census) {
  census.local.resize(x.size());
  census.local[x.rank()] = own;
  const Buffer local = records_buffer(census.local);
  if (x.comm().is_inter()) {
    census.remote.resize(x.comm().peers().size());
    const Buffer mine = record_buffer(own);
    const coll::Blocks remote(records_buffer(std::span(census.remote).first(1)));
    co_await coll::allgather(x, mine, remote);
    const coll::Exchange::Team own_group(x);
    co_await coll::allgather(x, local);
  } else {
    co_await coll::allgather(x, local);
  }
}

Census take_census(Comm& comm, coll::Kind kind, const Entry& own) {
  Census census;
  coll::Exchange x(comm, kind);
  x.run(take_census(x, own, census));
  return census;
}

Task trade(coll::Exchange& x, std::string_view out, int to, std::string& in, int from) {
  const std::int64_t out_length = std::ssize(out);
  std::int64_t in_length = 0;
  x.receive(record_buffer(in_length), from);
  x.send(record_buffer(out_length), to);
  co_await x.finished();
  in.resize(in_length);
  if (in_length > 0) x.receive(byte_buffer(in.data(), in_length), from);
  if (out_length > 0) x.send(byte_buffer(out.data(), out_length), to);
  co_await x.finished();
}

void broadcast_text(Comm& comm, coll::Kind kind, std::string& bytes, int root) {
  coll::Exchange x(comm, kind);
  std::int64_t length = std::ssize(bytes);
  x.run(coll::broadcast(x, record_buffer(length), root));
  bytes.resize(length);
  x.run(coll::broadcast(x, byte_buffer(bytes.data(), length), root));
}

}  // namespace tagline::construct

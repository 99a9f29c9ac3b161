#include "runtime/construct/entry_exchange.hpp"

#include "runtime/base/wire.hpp"
#include "runtime/coll/collectives.hpp"
#include "runtime/datatype/record_buffer.hpp"

namespace tagline::construct {

Task exchange_entries(coll::Exchange& x, Entry own, Entries& all) {
  all.local.resize(x.size());
  all.local[x.rank()] = own;
  const Buffer local = records_buffer(all.local);
  if (x.comm().is_inter()) {
    all.remote.resize(x.comm().peers().size());
    const Buffer mine = record_buffer(own);
    const coll::Blocks remote(records_buffer(std::span(all.remote).first(1)));
    co_await coll::allgather(x, mine, remote);
    const coll::Exchange::Team own_group(x);
    co_await coll::allgather(x, local);
  } else {
    co_await coll::allgather(x, local);
  }
}

Entries exchange_entries(Comm& comm, coll::Kind kind, const Entry& own) {
  Entries all;
  coll::Exchange x(comm, kind);
  x.run(exchange_entries(x, own, all));
  return all;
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

std::string from_root(Comm& comm, coll::Kind kind, int root, FunctionRef<std::string()> work) {
  std::string bytes;
  try {
    if (comm.rank() == root) bytes = serialize(ErrorClass::success) + work();
  } catch (...) {
    const Error error = current_error();
    bytes = serialize(error.error_class()) + error.what();
  }

  coll::Exchange x(comm, kind);
  std::int64_t length = std::ssize(bytes);
  x.run(coll::broadcast(x, record_buffer(length), root));
  bytes.resize(length);
  x.run(coll::broadcast(x, byte_buffer(bytes.data(), length), root));

  std::string_view rest = bytes;
  if (const auto error_class = take<ErrorClass>(rest); error_class != ErrorClass::success)
    fail(error_class, rest);
  return std::string(rest);
}

}  // namespace tagline::construct

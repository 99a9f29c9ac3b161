#include "runtime/construct/duplicate.hpp"

#include "runtime/coll/operation.hpp"
#include "runtime/construct/entry_exchange.hpp"

namespace tagline::construct {
namespace {

Ref<Comm> draft_copy(const Comm& comm, Ranges ranges) {
  return draft(comm.services(), std::move(ranges), &comm.group(),
               comm.is_inter() ? &comm.peers() : nullptr);
}

Task complete_copy(coll::Exchange& x, Comm& copy, Entry own) {
  Entries all;
  co_await exchange_entries(x, own, all);
  introduce(copy, all.local, all.remote);
}

}  // namespace

Ref<Comm> private_copy(Comm& comm) {
  Ranges ranges(comm);
  const Entries all = exchange_entries(comm, coll::Kind::duplicate, ranges.entry());
  Ref<Comm> copy = draft_copy(comm, std::move(ranges));
  introduce(*copy, all.local, all.remote);
  return copy;
}

PendingCopy start_private_copy(Comm& comm) {
  Ranges ranges(comm);
  const Entry own = ranges.entry();
  const Ref<Comm> copy = draft_copy(comm, std::move(ranges));
  const Ref<Request> request = coll::make_operation(
      comm, coll::Kind::duplicate, [=](coll::Exchange& x) { return complete_copy(x, *copy, own); });
  request->start();
  return {copy, request};
}

}  // namespace tagline::construct

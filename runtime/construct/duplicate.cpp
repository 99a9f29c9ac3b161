#include "runtime/construct/duplicate.hpp"

#include "runtime/coll/operation.hpp"
#include "runtime/construct/agreement.hpp"
#include "runtime/construct/entry_exchange.hpp"

namespace tagline::construct {
namespace {

Ref<Comm> draft_copy(const Comm& comm, Ranges ranges) {
  return draft(comm.services(), std::move(ranges), &comm.group(),
               comm.is_inter() ? &comm.peers() : nullptr);
}

Task complete_copy(coll::Exchange& x, Comm& copy, Entry own) {
  RangeAgreement agreement;
  if (seeks_agreement(copy))
    co_await agree_on_ranges(x, own, copy.size(), copy.is_inter() ? copy.peers().size() : 0,
                             agreement);
  if (std::optional<Ranges>& ranges = agreement.replacement) {
    copy.move_to(std::move(ranges->own));
    if (ranges->local) copy.local().move_to(*std::move(ranges->local));
  }
  if (agreement.holds) {
    introduce(copy, {&agreement.local, 1}, {&agreement.remote, 1});
    co_return;
  }
  Entries all;
  co_await exchange_entries(x, own, all);
  introduce(copy, all.local, all.remote);
}

}  // namespace

Ref<Comm> private_copy(Comm& comm) {
  Ranges ranges(comm);
  const Entry own = ranges.entry();
  Ref<Comm> copy = draft_copy(comm, std::move(ranges));
  coll::Exchange x(comm, coll::Kind::duplicate);
  x.run(complete_copy(x, *copy, own));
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

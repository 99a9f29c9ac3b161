#include "runtime/construct/agreement.hpp"

#include <algorithm>
#include <bit>

#include "runtime/coll/collectives.hpp"
#include "runtime/coll/selection.hpp"

namespace tagline::construct {
namespace {

// The greatest of some positions, and of their complements.
struct Bounds {
  explicit Bounds(const Entry& own)
      : greatest{own.position, ~own.position, own.local_position, ~own.local_position} {}

  bool are_tight() const { return greatest[0] == ~greatest[1] && greatest[2] == ~greatest[3]; }
  Entry furthest() const { return {greatest[0], greatest[2]}; }

  ContextPosition greatest[4];
};

Task find_bounds(coll::Exchange& x, Bounds own, Bounds& found) {
  const Datatype& type = predefined_type(Predefined::uint64);
  const Buffer mine{own.greatest, 4, &type};
  const Buffer result{found.greatest, 4, &type};
  const Reducer maximum(predefined_op(PredefinedOp::maximum), type);
  co_await coll::allreduce(x, mine, result, maximum);
}

}  // namespace

bool seeks_agreement(const Comm& comm) {
  return std::max(comm.size(), comm.peers().size()) > coll::few_ranks;
}

// If the ranks' positions differ, all reserve anew beyond the furthest.
Task agree_on_ranges(coll::Exchange& x, Entry own, int local_ranks, int remote_ranks,
                     RangeAgreement& agreement) {
  Services& services = x.comm().services();
  std::optional<coll::Exchange::Team> own_group;
  if (x.comm().is_inter()) own_group.emplace(x);
  Bounds local(own);
  co_await find_bounds(x, local, local);
  if (!local.are_tight()) {
    const Entry furthest = local.furthest();
    services.contexts.skip_past(
        std::max(furthest.position, furthest.local_position),
        std::bit_ceil<std::uint32_t>(std::max(local_ranks, remote_ranks)) - 1);
    local = Bounds(agreement.replacement.emplace(services, local_ranks, remote_ranks).entry());
    co_await find_bounds(x, local, local);
  }
  own_group.reset();
  Bounds remote = local;
  if (x.comm().is_inter()) co_await find_bounds(x, local, remote);

  agreement.holds = local.are_tight() && remote.are_tight() && !x.has_failed();
  if (!agreement.holds) agreement.replacement.reset();
  agreement.local = local.furthest();
  agreement.remote = remote.furthest();
}

}  // namespace tagline::construct

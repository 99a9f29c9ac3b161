#include "runtime/coll/share_segment.hpp"

#include <algorithm>
#include <optional>

#include "runtime/coll/messages.hpp"
#include "runtime/datatype/record_buffer.hpp"

namespace tagline::coll {

Task share_segment(Exchange& x, std::span<const int> sharers, std::size_t bytes, bool is_willing,
                   Ref<SharedSegment>& segment) {
  const RankList members(sharers);
  std::optional<Exchange::Team> team;
  if (!sharers.empty()) {
    team.emplace(x, TeamMembers{&members, 0, members.size()},
                 static_cast<int>(std::ranges::find(sharers, x.rank()) - sharers.begin()));
  }
  const bool is_alone = x.size() == 1;
  Ref<SharedSegment> found;
  if (is_willing && !is_alone && x.rank() == 0) {
    found = SharedSegment::create(x.comm().transport().worker, bytes);
  }
  std::string key = found ? found->key() : std::string();
  std::int64_t length = std::ssize(key);
  co_await messages::broadcast(x, record_buffer(length), 0);
  key.resize(x.has_failed() ? 0 : length);
  co_await messages::broadcast(x, byte_buffer(key.data(), std::ssize(key)), 0);
  if (is_willing && !found && !key.empty() && !x.has_failed()) found = SharedSegment::attach(key);
  team.reset();

  std::uint8_t works = found || is_alone ? 1 : 0;
  const Buffer vote = byte_buffer(&works, 1);
  const Reducer all(predefined_op(PredefinedOp::bitwise_and), *vote.type);
  co_await messages::allreduce(x, vote, vote, all);
  if (works != 0 && !x.has_failed()) segment = found;
}

}  // namespace tagline::coll

#include "runtime/coll/selection.hpp"

#include <algorithm>

#include "runtime/base/settings.hpp"

namespace tagline::coll {
namespace {

constexpr std::int64_t kib = 1024;

// Among at most `few` ranks, the length does not matter. Among more, a call is long from
// `bytes + bytes_per_rank * ranks` on, where the ranks count up to few_ranks: beyond that, the long
// algorithms take a logarithmic number of messages too.
struct Row {
  int few;
  Length among_few;
  std::int64_t bytes;
  std::int64_t bytes_per_rank;
};

// In the order of Choice.
constexpr Row table[] = {
    {2, Length::short_one, 128 * kib, 8 * kib},     // broadcast
    {8, Length::long_one, 2 * kib, 0},              // gather
    {3, Length::long_one, 8 * kib, 0},              // allgather
    {8, Length::long_one, long_alltoall_block, 0},  // alltoall
    {2, Length::short_one, 128 * kib, 8 * kib},     // reduce
    {1, Length::short_one, 64 * kib, 4 * kib},      // allreduce
    {2, Length::short_one, 16 * kib, 0},            // shared_reduce
    {1, Length::short_one, 4 * kib, 0},             // shared_allreduce
    {8, Length::short_one, 2 * kib, 0},             // shared_scan
    {1, Length::short_one, 64 * kib, 0},            // shared_varying
    {1, Length::short_one, 512 * kib, 0},           // crowded_varying
    {1, Length::short_one, 32 * kib, 0},            // shared_exchange
    {1, Length::long_one, long_alltoall_block, 0},  // two_level_alltoall
};

}  // namespace

Length choose(const Exchange& x, Choice choice, std::int64_t bytes) {
  const std::string_view forced = x.comm().services().settings.text(Setting::coll_algorithm);
  if (forced != "auto") return forced == "long" ? Length::long_one : Length::short_one;
  const Row& row = table[static_cast<std::size_t>(choice)];
  if (x.size() <= row.few) return row.among_few;
  const std::int64_t least = row.bytes + row.bytes_per_rank * std::min(x.size(), few_ranks);
  return bytes < least ? Length::short_one : Length::long_if_agreed;
}

}  // namespace tagline::coll

// Which of a collective's two algorithms serves a call.
#pragma once

#include "runtime/coll/exchange.hpp"

namespace tagline::coll {

// Among more ranks than this, an algorithm talks to all only if it has data for all.
inline constexpr int few_ranks = 16;

inline constexpr std::int64_t long_alltoall_block = 256;

// A row of the table.
enum class Choice : std::uint8_t {
  broadcast,
  gather,  // And scatter.
  allgather,
  alltoall,
  reduce,
  allreduce,  // And reduce-scatter.
  shared_reduce,
  shared_allreduce,
  shared_scan,
  shared_varying,
  crowded_varying,  // With a root, where ranks share cores.
  shared_exchange,  // Allgather and alltoall.
  two_level_alltoall,
};

enum class Length : std::uint8_t {
  short_one,
  long_one,
  // Long, unless the ranks disagree on the length, in which case some may have chosen otherwise. A
  // length check finds that out: the short algorithm, on blocks of a length that programs hardly
  // use.
  long_if_agreed,
};
inline constexpr std::int64_t length_check_bytes = 7;

// `bytes` is the length of the vector, or of a mean block where each rank has one.
Length choose(const Exchange& x, Choice choice, std::int64_t bytes);

inline bool is_long(const Exchange& x, Choice choice, std::int64_t bytes) {
  return choose(x, choice, bytes) != Length::short_one;
}

}  // namespace tagline::coll

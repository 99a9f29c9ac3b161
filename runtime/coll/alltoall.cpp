#include "runtime/coll/messages.hpp"
#include "runtime/coll/scratch.hpp"
#include "runtime/coll/selection.hpp"

namespace tagline::coll::messages {
namespace {

// Bruck's algorithm. A block that has to go d ranks ahead moves 2^k ahead in round k if d has that
// bit: log2(size) messages, each with half of the blocks.
Task alltoall_by_digits(Exchange& x, Blocks out, Blocks in) {
  const std::int64_t block = in[0].bytes();
  const Scratch held(block * x.size());
  const Scratch leaving(block * (x.size() / 2));
  const Scratch arriving(block * (x.size() / 2));
  const auto place = [&](int distance) { return held.slice(distance * block, block); };
  for (int distance = 0; distance < x.size(); ++distance) {
    x.keep(out[x.ahead(distance)], place(distance));
  }
  for (int step = 1; step < x.size(); step *= 2) {
    const auto for_each_mover = [&](const Scratch& message, auto move) {
      std::int64_t length = 0;
      for (int distance = step; distance < x.size(); distance = (distance + 1) | step) {
        move(place(distance), message.slice(length, block));
        length += block;
      }
      return length;
    };
    const std::int64_t length = for_each_mover(leaving, copy);
    x.relay(leaving.slice(0, length), x.ahead(step));
    x.expect(arriving.slice(0, length), x.behind(step));
    co_await x.finished();
    for_each_mover(arriving, [](const Buffer& to, const Buffer& from) { copy(from, to); });
  }
  for (int distance = 0; distance < x.size() && !x.has_failed(); ++distance) {
    copy(place(distance), in[x.behind(distance)]);
  }
}

bool sends_to(const Partners* partners, int rank) { return !partners || partners->sends_to(rank); }

bool hears_from(const Partners* partners, int rank) {
  return !partners || partners->hears_from(rank);
}

// In round k, the ranks whose numbers add up to k swap blocks. It needs room for one block only.
Task alltoall_by_swapping(Exchange& x, Blocks blocks, const Partners* partners) {
  for (int round = 0; round < x.size(); ++round) {
    const int partner = (round + (x.size() - x.rank())) % x.size();
    const bool sends = sends_to(partners, partner);
    const bool hears = hears_from(partners, partner);
    if (partner == x.rank() || (!sends && !hears)) continue;
    const Scratch leaving(blocks[partner].bytes());
    copy(blocks[partner], leaving.buffer());
    if (hears) x.expect(blocks[partner], partner);
    if (sends) x.send(leaving.buffer(), partner);
    co_await x.finished();
  }
}

// In step k a rank sends k ranks ahead. Several steps are under way at once, so that one late rank
// does not hold up all, but not so many that they flood a receiver.
Task alltoall_by_shifting(Exchange& x, Blocks out, Blocks in, const Partners* partners) {
  constexpr int steps_at_once = 16;
  int end = 1;
  do {
    const int begin = end;
    for (int steps = 0; steps < steps_at_once && end < x.size(); ++end) {
      const bool hears = hears_from(partners, x.behind(end));
      if (hears) x.expect(in[x.behind(end)], x.behind(end));
      if (hears || sends_to(partners, x.ahead(end))) ++steps;
    }
    for (int step = begin; step < end; ++step) {
      if (sends_to(partners, x.ahead(step))) x.relay(out[x.ahead(step)], x.ahead(step));
    }
    if (begin == 1) x.keep(out[x.rank()], in[x.rank()]);
    co_await x.finished();
  } while (end < x.size());
}

Task check_lengths_then_pairwise(Exchange& x, Blocks out, Blocks in) {
  std::vector<std::byte> dummy(length_check_bytes * x.size());
  const Blocks blocks(byte_buffer(dummy.data(), length_check_bytes));
  co_await alltoall_by_digits(x, blocks, blocks);
  if (!x.has_failed()) co_await alltoall_pairwise(x, out, in);
}

}  // namespace

Task alltoall_pairwise(Exchange& x, Blocks out, Blocks in, const Partners* partners) {
  if (out.is_same_as(in)) return alltoall_by_swapping(x, std::move(in), partners);
  return alltoall_by_shifting(x, std::move(out), std::move(in), partners);
}

Task alltoall(Exchange& x, Blocks out, Blocks in) {
  switch (choose(x, Choice::alltoall, in[0].bytes())) {
    case Length::short_one: return alltoall_by_digits(x, std::move(out), std::move(in));
    case Length::long_one: return alltoall_pairwise(x, std::move(out), std::move(in));
    default: return check_lengths_then_pairwise(x, std::move(out), std::move(in));
  }
}

}  // namespace tagline::coll::messages

#include "launcher/deadlock/collector.hpp"

#include <algorithm>
#include <utility>

#include "runtime/base/assert.hpp"
#include "runtime/base/wire.hpp"

namespace tagline::launcher {
namespace {

using watch::Notice;
using watch::Presence;

// Silence is counted in ticks, so that time for which mpiexec was stopped does not count.
constexpr Duration tick(50);
constexpr int ticks_for_any_rank = 5;
constexpr int ticks_for_stalled_rank = 20;
constexpr int ticks_for_slow_round = 100;

constexpr std::uint64_t longest_answer = 1 << 30;

}  // namespace

Collector::Collector(Io& io, int size, Listener listener)
    : io_(io), listener_(std::move(listener)), presence_(size), unread_(size) {}

// A program may write to the socket by mistake. That rank is not heard from then on.
void Collector::received(int rank, std::string_view bytes) {
  if (garbled_.contains(rank) || presence_[rank] == Presence::gone) return;
  std::string& unread = unread_[rank].append(bytes);
  try {
    while (unread.size() >= sizeof(Notice)) {
      std::string_view rest = unread;
      const auto notice = take<Notice>(rest);
      if (notice.kind > Notice::Kind::answer || notice.length > longest_answer) throw_malformed();
      if (rest.size() < notice.length) return;
      take_notice(rank, notice, rest.substr(0, notice.length));
      unread.erase(0, sizeof notice + notice.length);
    }
  } catch (const Error&) {
    garbled_.insert(rank);
    stalled_.erase(rank);
  }
}

void Collector::take_notice(int rank, const Notice& notice, std::string_view payload) {
  if (notice.kind == Notice::Kind::answer) {
    take_answer(rank, notice.number, take<watch::Survey>(payload));
  } else if (notice.kind == Notice::Kind::news) {
    io_.heard(rank, take<failure::News>(payload));
  } else if (notice.kind == Notice::Kind::hello) {
    presence_[rank] = Presence::started;
    stalled_.erase(rank);  // A script may run one MPI program after another.
  } else if (notice.kind == Notice::Kind::stalled) {
    stalled_.insert(rank);
    tell_who_is_gone(rank, notice.number);
  } else if (presence_[rank] == Presence::started && !payload.empty()) {
    listener_(notice, payload);
  }
}

// It has to ask again for more, so the ranks of a job that ends are not told of each other's exits.
void Collector::tell_who_is_gone(int rank, std::size_t known) {
  if (known >= gone_.size()) return;
  std::string news;
  for (; known < gone_.size(); ++known) {
    news += bytes_of(watch::Question{watch::Question::Kind::rank_is_gone,
                                     static_cast<std::uint32_t>(gone_[known])});
  }
  stalled_.erase(rank);
  io_.ask(rank, news);
}

void Collector::take_answer(int rank, RoundNumber number, watch::Survey answer) {
  const auto found = rounds_.find(number);
  if (found == rounds_.end() || found->second.missing.erase(rank) == 0) return;
  Round& round = found->second;
  round.answers.add(std::move(answer));
  round.silent_ticks = 0;
  if (round.missing.empty()) end_round(number);
}

void Collector::set_gone(int rank) {
  TAGLINE_ASSERT(presence_[rank] != Presence::gone);
  presence_[rank] = Presence::gone;
  gone_.push_back(rank);
  stalled_.erase(rank);
  for (const int other : std::exchange(stalled_, {})) tell_who_is_gone(other, gone_.size() - 1);
  std::vector<RoundNumber> complete;
  for (auto& [number, round] : rounds_) {
    if (round.missing.erase(rank) > 0 && round.missing.empty()) complete.push_back(number);
  }
  for (const RoundNumber number : complete) end_round(number);
}

std::set<int> Collector::ranks_that_are(Presence presence) const {
  std::set<int> ranks;
  for (int rank = 0; rank < std::ssize(presence_); ++rank) {
    if (presence_[rank] == presence) ranks.insert(rank);
  }
  return ranks;
}

Collector::RoundNumber Collector::ask(watch::Question::Kind kind, Round round) {
  const RoundNumber number = await(std::move(round));
  for (const int rank : rounds_.at(number).missing) {
    io_.ask(rank, bytes_of(watch::Question{kind, number}));
  }
  return number;
}

Collector::RoundNumber Collector::await(Round round) {
  std::erase_if(round.missing, [&](int rank) { return presence_[rank] == Presence::gone; });
  rounds_[++last_round_] = std::move(round);
  tick_later(last_round_);
  return last_round_;
}

void Collector::tick_later(RoundNumber number) {
  io_.after(rounds_.at(number).missing.empty() ? Duration(0) : tick, [this, number] {
    const auto found = rounds_.find(number);
    if (found == rounds_.end()) return;
    Round& round = found->second;
    const bool should_answer =
        std::ranges::any_of(round.missing, [&](int rank) { return stalled_.contains(rank); });
    const int limit = round.is_slow   ? ticks_for_slow_round
                      : should_answer ? ticks_for_stalled_rank
                                      : ticks_for_any_rank;
    round.silent_ticks = round.must_wait && round.must_wait() ? 0 : round.silent_ticks + 1;
    round.silent_ticks < limit && !round.missing.empty() ? tick_later(number) : end_round(number);
  });
}

void Collector::end_round(RoundNumber number) {
  if (auto round = rounds_.extract(number)) round.mapped().then(std::move(round.mapped().answers));
}

}  // namespace tagline::launcher

// The ranks' detectors and mpiexec's collector, with their I/O and their clocks in the test's
// hands.
#include <random>

#include "launcher/deadlock/collector.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/watch/local_detector.hpp"
#include "tests/deadlock/model_job.hpp"
#include "tests/support/catch.hpp"

namespace tagline::model {
namespace {

using watch::Marker;
using watch::Verdict;

// The transfers are drawn in one order that all ranks follow, so they can finish. Wildcards may
// spoil that, and in half of the jobs one rank then forgets a step or swaps two.
Programs random_programs(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
  const int size = 2 + below(5);
  Programs programs(size);
  for (int left = 2 + below(7); left > 0; --left) {
    const int from = below(size);
    const int to = (from + 1 + below(size - 1)) % size;
    if (below(3) == 0) programs[below(size)].push_back({Step::Kind::compute});
    programs[from].push_back({below(2) == 0 ? Step::Kind::send : Step::Kind::synchronous_send, to});
    programs[to].push_back({Step::Kind::receive, below(6) == 0 ? any_source : from});
  }
  std::vector<Step>& steps = programs[below(size)];
  if (steps.empty() || below(2) == 0) return programs;
  const auto spoilt = steps.begin() + below(steps.size());
  if (below(2) == 0) {
    steps.erase(spoilt);
  } else {
    std::swap(*spoilt, steps.front());
  }
  return programs;
}

// Rank 0 of a job of two, which waits for `provider`.
struct WaitingRank final : watch::RankState {
  std::vector<watch::BlockedCall> blocked_calls() const override {
    return {{nullptr, true, {{{"", {provider}}}}}};
  }
  watch::Snapshot snapshot() const override { return own; }
  bool is_finalizing() const override { return own.is_finalizing; }
  bool is_leaving_other_jobs() const override { return own.is_finalizing; }

  watch::Survey describe() const override { return {}; }
  std::vector<ProcessId> connected_ranks() const override { return {}; }

  watch::Reply recorder() {
    return [this](std::string_view bytes) { sent.push_back(take<Marker>(bytes)); };
  }
  void reply_to(Marker query) {
    query.kind = Marker::Kind::reply;
    const watch::Snapshot finalizing{.is_stalled = true, .is_finalizing = true};
    detector.receive(query, encode(finalizing), nullptr, now);
  }
  // Lets time pass, with each query answered at once, until there is a verdict.
  Verdict run() {
    for (int sequence = 0; sequence < 50; ++sequence) {
      if (const Verdict verdict = detector.advance(now += second); verdict != Verdict::moving)
        return verdict;
      for (const Marker& query : std::exchange(sent, {})) reply_to(query);
    }
    return Verdict::moving;
  }

  ProcessId provider = 1;
  watch::Snapshot own{.is_stalled = true};
  Nanoseconds now = 0;
  std::vector<Marker> sent;
  watch::LocalDetector detector{
      *this, [this](ProcessId, std::string_view bytes) { recorder()(bytes); }, 0, 2, millisecond};
};

// Two ranks that have started MPI, and a round of questions to both.
struct Round final : launcher::Collector::Io {
  explicit Round(bool must_wait = false) {
    for (const int rank : {0, 1}) notify(rank, watch::Notice::Kind::hello, 0);
    number = collector.ask(watch::Question::Kind::describe,
                           {.missing = {0, 1},
                            .then = [this](watch::Survey all) { answers = std::move(all); },
                            .must_wait = [=] { return must_wait; }});
  }
  void ask(int /*rank*/, std::string_view bytes) override {
    questions += static_cast<int>(bytes.size() / sizeof(watch::Question));
  }
  void after(launcher::Duration /*delay*/, std::function<void()> action) override {
    timer = std::move(action);
  }

  void notify(int rank, watch::Notice::Kind kind, std::uint32_t round,
              const std::string& payload = "") {
    collector.received(rank, serialize(watch::Notice{kind, round, payload.size()}) + payload);
  }
  void answer(int rank, std::uint32_t round) {
    notify(rank, watch::Notice::Kind::answer, round, serialize(watch::Survey{{{rank, {}}}}));
  }
  int run_timers(int most) {
    int count = 0;
    for (; timer && count < most; ++count) std::exchange(timer, nullptr)();
    return count;
  }

  launcher::Collector collector{*this, 4, nullptr};
  std::uint32_t number;
  int questions = 0;
  std::optional<watch::Survey> answers;
  std::function<void()> timer;
};

void require_true_verdicts(const Outcome& outcome) {
  REQUIRE_FALSE(outcome.has_defied_verdict);
  REQUIRE(outcome.found_job_stuck != outcome.has_finished);
  REQUIRE(outcome.ranks_that_found_deadlock == outcome.orphaned_ranks);
  REQUIRE(outcome.suspicions == 0);
}

}  // namespace

TEST_CASE("exactly the jobs that cannot finish are found stuck, and so are the orphaned ranks") {
  int finished = 0;
  int found_by_all_ranks_only = 0;
  std::size_t orphaned = 0;
  constexpr int jobs = 500;
  for (unsigned seed = 0; seed < jobs; ++seed) {
    CAPTURE(seed);
    const Outcome outcome = run_job(random_programs(seed), seed);
    require_true_verdicts(outcome);
    finished += outcome.has_finished ? 1 : 0;
    found_by_all_ranks_only += !outcome.has_finished && outcome.orphaned_ranks.empty() ? 1 : 0;
    orphaned += outcome.orphaned_ranks.size();
  }
  CHECK(finished > jobs / 4);
  CHECK(found_by_all_ranks_only > jobs / 100);
  CHECK(orphaned > jobs / 20);
}

TEST_CASE("the tree closes over ranks that exit, its root among them") {
  int stuck = 0;
  constexpr int jobs = 150;
  for (unsigned seed = 0; seed < jobs; ++seed) {
    CAPTURE(seed);
    Programs programs = random_programs(seed);
    for (std::size_t rank = 0; rank < programs.size(); ++rank) {
      if ((seed >> rank) % 2 == 1) programs[rank].push_back({Step::Kind::exit});
    }
    const Outcome outcome = run_job(programs, seed);
    require_true_verdicts(outcome);
    stuck += outcome.found_job_stuck ? 1 : 0;
  }
  CHECK(stuck > jobs / 20);
}

TEST_CASE("no rank of 256 asks more than 8 others") {
  constexpr int size = 256;
  Programs ring(size);
  for (int rank = 0; rank < size; ++rank) ring[rank] = {{Step::Kind::receive, (rank + 1) % size}};
  const Outcome outcome = run_job(ring, 1);
  require_true_verdicts(outcome);
  CHECK(outcome.found_job_stuck);
  CHECK(outcome.most_tree_peers == 8);
}

TEST_CASE("a rank with a timer only doubts that it is stuck, until the timer is gone") {
  WaitingRank rank;
  rank.own.timer_doubt = "armed";
  CHECK(rank.run() == Verdict::doubtful);
  rank.own.timer_doubt = "";
  CHECK(rank.run() == Verdict::stuck);
  CHECK(rank.detector.providers() == std::set{1});
}

TEST_CASE("a reply to a query from before a change counts for nothing") {
  WaitingRank rank;
  rank.detector.advance(0);
  rank.reply_to(rank.sent.at(0));
  rank.detector.advance(0);
  rank.detector.restart();
  rank.detector.advance(0);
  REQUIRE(rank.sent.size() == 3);
  rank.reply_to(rank.sent[1]);
  rank.detector.advance(second);
  CHECK(rank.sent.size() == 3);
  rank.reply_to(rank.sent[2]);
  rank.detector.advance(second);
  CHECK(rank.sent.size() == 4);
}

TEST_CASE("a query waits until the rank finalizes, but another job's is denied at once") {
  WaitingRank rank;
  rank.detector.receive({Marker::Kind::query, 0, 0}, "", rank.recorder(), 0);
  rank.detector.receive({Marker::Kind::query_from_remote, 0, 7}, "", rank.recorder(), 0);
  rank.detector.answer_queries();
  REQUIRE(rank.sent.size() == 1);
  CHECK(rank.sent[0].kind == Marker::Kind::denial);
  rank.own.is_finalizing = true;
  rank.detector.answer_queries();
  rank.detector.answer_queries();
  REQUIRE(rank.sent.size() == 2);
  CHECK(rank.sent[1].kind == Marker::Kind::reply);
}

TEST_CASE("a process of another job that denies finalizing is asked again") {
  WaitingRank rank;
  rank.provider = 5;
  rank.detector.advance(0);
  rank.detector.advance(second);
  REQUIRE(rank.sent.size() == 1);
  CHECK(rank.sent[0].kind == Marker::Kind::query_from_remote);
  rank.detector.receive({Marker::Kind::denial, 0, 5}, "", nullptr, second);
  rank.detector.advance(2 * second);
  CHECK(rank.sent.size() == 2);
}

TEST_CASE("a round of questions ends when each rank has answered that round, or has gone") {
  Round round;
  round.answer(0, round.number);
  round.answer(0, round.number);
  round.answer(1, round.number - 1);
  REQUIRE_FALSE(round.answers);
  std::size_t expected = 1;
  SECTION("an answer") {
    round.answer(1, round.number);
    expected = 2;
  }
  SECTION("an exit") { round.collector.set_gone(1); }
  CHECK(round.answers.value_or(watch::Survey{}).ranks.size() == expected);
}

TEST_CASE("a round waits longer for a rank that has stalled, and does not end while it must wait") {
  const auto ticks_until_end = [](bool has_stalled, bool must_wait) {
    Round round(must_wait);
    if (has_stalled) round.notify(1, watch::Notice::Kind::stalled, 0);
    const int ticks = round.run_timers(100);
    CHECK(round.answers.has_value() != must_wait);
    return ticks;
  };
  CHECK(ticks_until_end(false, false) < ticks_until_end(true, false));
  CHECK(ticks_until_end(false, true) == 100);
}

TEST_CASE("a stalled rank is told of exits once, and again only when it asks") {
  Round round;
  round.questions = 0;
  round.notify(0, watch::Notice::Kind::stalled, 0);
  for (const int rank : {1, 2, 3}) round.collector.set_gone(rank);
  CHECK(round.questions == 1);
  round.notify(0, watch::Notice::Kind::stalled, 1);
  CHECK(round.questions == 3);
}

}  // namespace tagline::model

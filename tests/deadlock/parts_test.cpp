// The proofs, the detector and the report, without processes.
#include <algorithm>
#include <deque>

#include "launcher/deadlock/detector.hpp"
#include "runtime/base/wire.hpp"
#include "tests/support/catch.hpp"

using namespace tagline;
using namespace tagline::launcher;
using namespace tagline::watch;

namespace {

Snapshots stalled_ranks(int size) {
  Snapshots ranks;
  for (int rank = 0; rank < size; ++rank) ranks[rank] = {.is_stalled = true, .changes = {7}};
  return ranks;
}

void make_finalizing(Snapshot& rank) {
  rank.is_finalizing = true;
  rank.barriers = {1, 0};
}

// Ranks that answer as their snapshots say, and a clock that jumps to the next timer.
struct FakeJob final : Detector::Owner {
  void ask(int rank, std::string_view bytes) override {
    const auto question = take<Question>(bytes);
    if (question.kind > Question::Kind::flush || silent.contains(rank)) return;
    if (question.kind == Question::Kind::mark && on_marker) on_marker();
    events.emplace_back(
        [=, this] { tell(rank, Notice::Kind::answer, question.number, encode(ranks.at(rank))); });
  }
  void after(Duration /*delay*/, std::function<void()> action) override {
    events.push_back(std::move(action));
  }
  void say(const std::string& report) override { said.push_back(report); }
  void end_deadlocked(const std::string& /*report*/) override { ++endings; }
  bool is_output_held() const override { return false; }

  void tell(int rank, Notice::Kind kind, std::uint32_t number, const std::string& payload = "") {
    for (const char byte : text(bytes_of(Notice{kind, number, payload.size()}), payload)) {
      detector.received(rank, {&byte, 1});
    }
  }
  void stall_and_run() {
    for (const auto& [rank, snapshot] : ranks) {
      tell(rank, Notice::Kind::hello, 1000);
      tell(rank, Notice::Kind::stalled, 0);
    }
    run();
  }
  void run() {
    for (int sequences = 0; sequences < 300 && !events.empty(); ++sequences) {
      const auto event = std::move(events.front());
      events.pop_front();
      event();
    }
  }

  Snapshots ranks = stalled_ranks(3);
  std::set<int> silent;
  std::function<void()> on_marker;
  std::deque<std::function<void()>> events;
  std::vector<std::string> said;
  int endings = 0;
  Detector detector{*this, 3, OnDeadlock::abort};
};

template <class Describe>
std::string report_on(int size, Describe describe_wait) {
  Snapshots ranks = stalled_ranks(size);
  for (auto& [rank, snapshot] : ranks) snapshot.waits = {describe_wait(rank)};
  return format_report(std::vector(size, Presence::started), ranks, {});
}

WaitReport receive(int source, int tag) {
  return {"MPI_Recv", {}, {{text("from rank ", source, ", tag ", tag)}}};
}

}  // namespace

TEST_CASE("ranks that stay as they were are stuck, unless anything is under way") {
  Snapshots before = stalled_ranks(3);
  before[0].pending.sends = {{{0x15}, 1}};
  before[1].pending.receives = {{{0x16}}};
  before[2].pending.receives = {{{0x15}}};
  Snapshots after = before;
  REQUIRE(judge_job(before, after) == Verdict::stuck);

  SECTION("a change") { after[2].changes = {8}; }
  SECTION("a wait that has ended") { after[2].changes = {}; }
  SECTION("a rank that has only just come") { after[1].is_stalled = false; }
  SECTION("a send that is held back") { after[0].has_work = true; }
  SECTION("a matched send") { after[1].pending.receives.push_back({{0x15}}); }
  SECTION("a send matched by a wildcard") { after[1].pending.receives.push_back({{0x11}, ~0xfUL}); }
  SECTION("a main thread at work") { after[1].main_thread_is_busy = true; }
  SECTION("a missing answer") { after.erase(1); }
  SECTION("the end of the last finalize barrier") {
    for (auto& [rank, snapshot] : after) snapshot.barriers = {1, 1};
    make_finalizing(after[0]);
  }
  CHECK(judge_job(before, after) == Verdict::moving);
}

TEST_CASE("a thread, a timer or the outside leaves a doubt, except in a finalizing rank") {
  Snapshots before = stalled_ranks(2);
  Snapshots after = before;
  SECTION("a thread that is awake") { before[0].thread_doubt = "awake"; }
  SECTION("a thread that ran") { after[0].thread_changes = {1}; }
  SECTION("a timer") { before[0].timer_doubt = "armed"; }
  SECTION("a file") { after[0].outside_doubt = "a file"; }
  CHECK(judge_job(before, after) == Verdict::doubtful);
  make_finalizing(before[0]);
  make_finalizing(after[0]);
  CHECK(judge_job(before, after) == Verdict::stuck);
}

TEST_CASE("a wait is orphaned if it cannot end without a finalizing rank") {
  const auto find = [](const Needs& needs) { return find_orphaned_wait(needs, {1, 2}, 0); };
  const Need from_gone{"", {1}};
  const Need from_running{"", {3}};
  CHECK(find({{from_running, from_gone}}).value_or(OrphanedWait{}).providers == std::set{1});
  CHECK(find({{from_gone, {"", {2}}}, true}).value_or(OrphanedWait{}).providers == std::set{1, 2});
  CHECK_FALSE(find({{from_gone, from_running}, true}));
  CHECK_FALSE(find({{{"", {1, 3}}}}));
  CHECK_FALSE(find({{{"", {1}, true}}}));
  CHECK_FALSE(find({{{"", {}}}}));
  CHECK_FALSE(find({}));

  const auto tests_threads = [&](const Needs& needs) {
    return find(needs).value_or(OrphanedWait{}).needs_thread_test;
  };
  const Need cancellable{"", {1}, false, true};
  CHECK(tests_threads({{cancellable}}));
  CHECK(tests_threads({{{"", {0, 1}}}}));
  CHECK(tests_threads({{from_gone, cancellable}, true}));
  CHECK_FALSE(tests_threads({{cancellable, from_gone}}));
}

TEST_CASE("a rank with an orphaned wait is stuck only while the others really finalize") {
  Snapshots ranks = stalled_ranks(2);
  CHECK(judge_orphaned_wait(ranks, ranks, 0, false) == Verdict::moving);
  make_finalizing(ranks[1]);
  ranks[0].thread_doubt = "awake";
  CHECK(judge_orphaned_wait(ranks, ranks, 0, false) == Verdict::stuck);
  CHECK(judge_orphaned_wait(ranks, ranks, 0, true) == Verdict::doubtful);
  ranks[1].pending.sends = {{{5}, 0}};
  ranks[0].pending.receives = {{{5}}};
  CHECK(judge_orphaned_wait(ranks, ranks, 0, false) == Verdict::moving);
}

TEST_CASE("the detector ends a job once, on proof") {
  FakeJob job;
  job.stall_and_run();
  CHECK(job.endings == 1);
  CHECK(job.said.empty());
}

TEST_CASE("the detector says nothing without proof") {
  FakeJob job;
  SECTION("a rank no longer answers") { job.silent = {1}; }
  SECTION("a rank has gone on") { job.ranks[1].is_stalled = false; }
  SECTION("messages arrive with the markers") {
    job.on_marker = [&] { ++job.ranks[2].changes[0]; };
  }
  SECTION("a rank wrote rubbish") { job.detector.received(1, std::string(64, 'x')); }
  SECTION("a rank's script has exited, but not its program") {
    job.ranks.erase(2);
    job.detector.exited(2);
  }
  job.stall_and_run();
  CHECK(job.endings == 0);
  CHECK(job.said.empty());
}

TEST_CASE("a rank that is gone saves nobody") {
  FakeJob job;
  job.ranks.erase(2);
  job.stall_and_run();
  job.detector.exited(2);
  job.detector.disconnected(2);
  job.run();
  CHECK(job.endings == 1);
}

TEST_CASE("a suspicion is told once, and proof may still follow") {
  FakeJob job;
  job.ranks[1].timer_doubt = "armed";
  job.stall_and_run();
  CHECK(job.said.size() == 1);
  CHECK(job.endings == 0);
  job.ranks[1].timer_doubt = "";
  job.run();
  CHECK(job.endings == 1);
}

TEST_CASE("a snapshot that is cut short is refused") {
  const std::string bytes = encode({.waits = {receive(1, 2)}, .unreceived = {"one"}});
  CHECK(encode(decode(bytes)) == bytes);
  for (std::size_t length = 0; length < bytes.size(); ++length) {
    CHECK_THROWS_AS(decode(bytes.substr(0, length)), Error);
  }
}

TEST_CASE("the odd one of a thousand ranks stands out") {
  CHECK(report_on(1000, [](int rank) { return receive((rank + 999) % 1000, rank == 7 ? 8 : 1); }) ==
        "\n  ranks 0-6,8-999  MPI_Recv from rank r-1, tag 1"
        "\n  rank 7           MPI_Recv from rank 6, tag 8"
        "\n  (r is the waiting rank's own number; sums wrap around at 1000)");
  CHECK(report_on(1000,
                  [](int rank) {
                    return rank == 7 ? WaitReport{"MPI_Finalize"} : receive(rank * 7 % 1000, rank);
                  }) ==
        "\n  ranks 0-6,8-999  MPI_Recv from rank 0, tag 0"
        "\n                   (that is rank 0; the rest differ in numbers)"
        "\n  rank 7           MPI_Finalize");
}

TEST_CASE("a thousand ranks that wait in a hundred ways still fit on a screen") {
  const std::string report = report_on(1000, [](int rank) {
    return WaitReport{rank == 500 ? "odd" : std::string(1 + rank % 100, 'x')};
  });
  CHECK(std::ranges::count(report, '\n') <= 12);
  CHECK(report.find("odd") != std::string::npos);
}

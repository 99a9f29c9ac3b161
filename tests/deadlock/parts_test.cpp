// The proofs, the detector, mpiexec's reporter and the report, without processes.
#include <algorithm>
#include <deque>

#include "launcher/deadlock/reporter.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/watch/job_detector.hpp"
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

Verdict judge_job(const Snapshots& before, const Snapshots& after) {
  Tally all;
  for (const auto& [rank, snapshot] : after) all.add(Tally::of(before.at(rank), snapshot));
  return all.verdict();
}

// Ranks that are as their snapshots say, and are all connected.
struct FakeJob {
  struct Rank final : RankState, JobDetector::Owner {
    Rank(FakeJob& whole, int own) : job(whole), self(own), detector(*this, *this, own, size, 1) {}

    std::vector<BlockedCall> blocked_calls() const override { return {}; }
    Snapshot snapshot() const override { return job.ranks.at(self); }
    Survey describe() const override { return {{{self, {}}}}; }
    bool is_finalizing() const override { return false; }
    bool is_leaving_other_jobs() const override { return false; }
    std::vector<ProcessId> connected_ranks() const override { return {0, 1, 2, 3}; }

    void send(ProcessId to, std::string_view bytes) override {
      job.messages.push_back({self, to, std::string(bytes)});
    }
    void send_marker(ProcessId to, std::string_view bytes) override {
      if (job.on_marker) job.on_marker();
      ++job.markers;
      send(to, bytes);
    }
    void found(Verdict verdict, const Survey& all_ranks) override {
      CHECK(all_ranks.ranks.size() == job.ranks.size());
      job.verdicts.push_back(verdict);
    }
    void flush_output() override {}

    FakeJob& job;
    int self;
    JobDetector detector;
  };
  struct Message {
    int from;
    int to;
    std::string bytes;
  };
  static constexpr int size = 4;

  FakeJob() {
    for (int rank = 0; rank < size; ++rank) members.emplace_back(*this, rank);
  }
  void run() {
    for (int turn = 0; turn < 300; ++turn, ++now) {
      for (const auto& [rank, state] : ranks) members[rank].detector.advance(now, state.is_stalled);
      for (const Message& message : std::exchange(messages, {})) {
        if (!ranks.contains(message.to)) continue;
        std::string_view payload = message.bytes;
        const Marker::Kind kind = take<Marker>(payload).kind;
        members[message.to].detector.receive(kind, payload,
                                             [this, message](std::string_view bytes) {
                                               members[message.to].send(message.from, bytes);
                                             });
      }
    }
  }

  Snapshots ranks = stalled_ranks(size);
  std::deque<Rank> members;
  std::vector<Message> messages;
  std::function<void()> on_marker;
  std::vector<Verdict> verdicts;
  int markers = 0;
  Nanoseconds now = 0;
};

// Two ranks that have started MPI and answer nothing, and a clock that jumps to the next timer.
struct FakeLauncher final : Reporter::Owner {
  FakeLauncher() {
    for (const int rank : {0, 1}) tell(rank, Notice::Kind::hello, "");
  }
  void ask(int /*rank*/, std::string_view /*bytes*/) override {}
  void after(Duration /*delay*/, std::function<void()> action) override {
    events.push_back(std::move(action));
  }
  void say(const std::string& report) override { said += report; }
  void end_deadlocked(const std::string& report) override { said += text("end: ", report); }
  bool is_output_held() const override { return false; }
  void locate(const std::set<int>& /*ranks*/) override {}

  void tell(int rank, Notice::Kind kind, const std::string& report) {
    for (const char byte : text(bytes_of(Notice{kind, 0, report.size()}), report)) {
      reporter.received(rank, {&byte, 1});
    }
    for (; !events.empty(); events.pop_front()) events.front()();
  }

  std::deque<std::function<void()>> events;
  std::string said;
  Reporter reporter{*this, 2};
};

template <class Describe>
std::string report_on(int size, Describe describe_wait) {
  Survey survey;
  for (int rank = 0; rank < size; ++rank) survey.ranks[rank].waits = {describe_wait(rank)};
  return format_report(std::vector(size, Presence::started), survey, false);
}

WaitReport receive(int source, int tag) {
  return {"MPI_Recv", {}, {{text("from rank ", source, ", tag ", tag)}}};
}

}  // namespace

TEST_CASE("ranks that stay as they were are stuck, unless anything is under way") {
  Snapshots before = stalled_ranks(3);
  Snapshots after = before;
  REQUIRE(judge_job(before, after) == Verdict::stuck);

  SECTION("a change") { after[2].changes = {8}; }
  SECTION("a wait that has ended") { after[2].changes = {}; }
  SECTION("a rank that has only just come") { after[1].is_stalled = false; }
  SECTION("a send that is held back") { after[0].has_work = true; }
  SECTION("a receive that a thread has started") { after[1].pending.receives.push_back({{0x15}}); }
  SECTION("a wait for another job") { after[1].depends_on_other_job = true; }
  SECTION("a main thread at work") { after[1].main_thread_is_busy = true; }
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

TEST_CASE("the ranks find a job stuck once, and only on proof") {
  FakeJob job;
  job.ranks[0].pending.sends = {{{0x15}, 3}};
  job.ranks[3].pending.receives = {{{0x16}}};
  job.ranks[2].pending.receives = {{{0x15}}};
  std::vector<Verdict> expected;
  SECTION("no send fits a receive at its destination") { expected = {Verdict::stuck}; }
  SECTION("a matched send") { job.ranks[3].pending.receives.push_back({{0x15}}); }
  SECTION("a send matched by a wildcard") { job.ranks[3].pending.receives = {{{0x11}, ~0xfUL}}; }
  SECTION("a rank no longer answers") { job.ranks.erase(3); }
  SECTION("a rank has gone on") { job.ranks[1].is_stalled = false; }
  SECTION("messages arrive with the markers") {
    job.on_marker = [&] { ++job.ranks[3].changes[0]; };
  }
  job.run();
  CHECK(job.verdicts == expected);
}

TEST_CASE("no marker is sent while a rank is busy") {
  FakeJob job;
  job.ranks[3].is_stalled = false;
  job.run();
  CHECK(job.markers == 0);
  job.ranks[3].is_stalled = true;
  job.run();
  CHECK(job.verdicts == std::vector{Verdict::stuck});
}

TEST_CASE("a rank that is gone saves nobody") {
  for (int gone = 0; gone < FakeJob::size; ++gone) {
    FakeJob job;
    job.ranks.erase(gone);
    job.run();
    CHECK(job.verdicts.empty());
    for (const auto& [rank, state] : job.ranks) job.members[rank].detector.exclude(gone);
    job.run();
    CHECK(job.verdicts == std::vector{Verdict::stuck});
  }
}

TEST_CASE("a suspicion is told once, and proof may still follow") {
  FakeJob job;
  job.ranks[1].timer_doubt = "armed";
  job.run();
  CHECK(job.verdicts == std::vector{Verdict::doubtful});
  job.ranks[1].timer_doubt = "";
  job.run();
  CHECK(job.verdicts == std::vector{Verdict::doubtful, Verdict::stuck});
}

TEST_CASE("each rank knows its subtree, and the subtrees hold every rank once") {
  for (const int size : {1, 2, 7, 64, 1000}) {
    std::vector<int> visits(size);
    for (std::vector<Subtree> open{{0, size}}; !open.empty();) {
      const Subtree tree = open.back();
      open.pop_back();
      ++visits[tree.root];
      REQUIRE(subtree_of(tree.root, size).end == tree.end);
      for (const Subtree child : children_of(tree)) open.push_back(child);
    }
    CHECK(std::ranges::count(visits, 1) == size);
  }
}

TEST_CASE("mpiexec tells a suspicion once, and ends a job once") {
  FakeLauncher launcher;
  for (const int rank : {0, 1}) launcher.tell(rank, Notice::Kind::suspicion, "perhaps ");
  for (const int rank : {0, 1}) launcher.tell(rank, Notice::Kind::deadlock, "surely");
  CHECK(launcher.said == "perhaps end: surely");
}

TEST_CASE("mpiexec no longer hears a rank that has written rubbish") {
  FakeLauncher launcher;
  launcher.reporter.received(1, std::string(64, 'x'));
  launcher.tell(1, Notice::Kind::deadlock, "surely");
  CHECK(launcher.said.empty());
}

TEST_CASE("a rank whose script has exited is heard until its program has too") {
  FakeLauncher launcher;
  launcher.reporter.exited(1);
  launcher.tell(1, Notice::Kind::suspicion, "perhaps");
  launcher.reporter.disconnected(1);
  launcher.tell(1, Notice::Kind::deadlock, "surely");
  CHECK(launcher.said == "perhaps");
}

TEST_CASE("a survey that is cut short is refused") {
  const std::string bytes = serialize(Survey{{{3, {{receive(1, 2)}, {"one"}}}}, {{{}, {3}}}});
  std::string_view whole = bytes;
  CHECK(serialize(take<Survey>(whole)) == bytes);
  for (std::size_t length = 0; length < bytes.size(); ++length) {
    std::string_view part(bytes.data(), length);
    CHECK_THROWS_AS(take<Survey>(part), Error);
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

TEST_CASE("rows of several lines fit on a screen too") {
  const std::string report = report_on(1000, [](int rank) {
    return WaitReport{std::string(1 + rank % 10, 'x'), {}, {{"a"}, {"b"}, {"c"}}};
  });
  CHECK(std::ranges::count(report, '\n') <= 17);
}

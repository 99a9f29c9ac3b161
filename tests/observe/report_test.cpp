// What the report makes of records that real jobs cannot be relied on to leave.
#include "runtime/report/findings.hpp"
#include "runtime/report/formats.hpp"
#include "tests/support/catch.hpp"

namespace tagline::report {
namespace {

constexpr Offset only_site = 1;
constexpr Offset first_peer = 100;

// Each rank runs for 10 s on a host of its own, and knows all the others.
std::vector<Record> job_of(int size, const char* function) {
  std::vector<Record> records(size);
  for (int rank = 0; rank < size; ++rank) {
    Record& record = records[rank];
    record.header = {
        .process = {1, rank}, .job_size = size, .recorded = 10 * second, .has_finished = 1};
    record.host = text("host", rank);
    record.sites[only_site] = {{.calls = 1}, function};
    for (int peer = 0; peer < size; ++peer) record.peers[first_peer + peer] = {{1, peer}};
  }
  return records;
}

void add_collective_wait(Record& record, int awaited, int seconds) {
  record.waits[record.waits.size()] = {only_site, first_peer + awaited, seconds * second, 1};
  record.sites[only_site].tally.time += seconds * second;
  record.sites[only_site].tally.waiting += seconds * second;
}

TEST_CASE("a rank that is late itself passes on only as much blame as it has waited") {
  std::vector<Record> records = job_of(3, "MPI_Reduce");
  add_collective_wait(records[0], 1, 4);
  add_collective_wait(records[1], 2, 1);
  const Profile profile(records);
  CHECK(profile.sites[0]->waits ==
        std::map<RankPair, double>{{{0, 1}, 3}, {{0, 2}, 1}, {{1, 2}, 1}});
}

TEST_CASE("no one rank is blamed if all are late in turns") {
  std::vector<Record> records = job_of(4, "MPI_Barrier");
  for (int rank = 0; rank < 4; ++rank) add_collective_wait(records[rank], (rank + 1) % 4, 3);
  CHECK(findings_of(Profile(records)) ==
        Words{"ranks 0-3 wait 3.0 s in MPI_Barrier for each other"});
}

TEST_CASE("a rank that left no record keeps its number") {
  std::vector<Record> records = job_of(3, "MPI_Barrier");
  add_collective_wait(records[2], 1, 5);
  records.erase(records.begin() + 1);
  const Profile profile(records);
  CHECK(findings_of(profile) == Words{"rank 2 waits 5.0 s in MPI_Barrier for rank 1"});
  CHECK(caveats_of(profile) == Words{"rank 1 left no record"});
}

TEST_CASE("a host whose clock is behind is moved until its message arrives after it was sent") {
  std::vector<Record> records = job_of(2, "MPI_Sendrecv");
  records[0].header.epoch = 60 * second;
  for (int rank = 0; rank < 2; ++rank) {
    records[rank].slices = {{2, {only_site, 1 * microsecond, 6 * microsecond}}};
    records[rank].arrow_ends = {{.slice = 2, .peer = first_peer + 1 - rank, .posted = rank}};
  }
  std::string trace;
  write_trace(Profile(records), [&](std::string_view piece) { trace += piece; });
  CHECK(trace.find(R"("pid":0,"tid":1,"ts":5.000,"dur":5.000)") != std::string::npos);
  CHECK(trace.find(R"("pid":1,"tid":1,"ts":0.000,"dur":5.000)") != std::string::npos);
}

TEST_CASE("a record that is cut short or overwritten is refused") {
  const Header header{.format = Header::current_format, .job_size = 1};
  const std::string whole =
      serialize(header, EntryHead{EntryKind::peer, sizeof(EntryHead) + sizeof(Peer)}, Peer{});
  CHECK(Record::parse(whole));
  CHECK_FALSE(Record::parse(whole.substr(0, whole.size() - 1)));
  CHECK_FALSE(Record::parse(serialize(header, EntryHead{EntryKind::peer, 0})));
  CHECK_FALSE(Record::parse(std::string(whole.size(), '\xff')));
}

}  // namespace
}  // namespace tagline::report

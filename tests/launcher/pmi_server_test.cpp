#include "launcher/job/pmi_server.hpp"

#include <sys/socket.h>

#include <memory>

#include "launcher/system/connection.hpp"
#include "launcher/system/failure.hpp"
#include "runtime/base/text.hpp"
#include "runtime/base/words.hpp"
#include "tests/support/catch.hpp"

using namespace tagline;
using namespace tagline;
using namespace tagline::launcher;

namespace {

constexpr const char* init = "cmd=init pmi_version=1 pmi_subversion=1\n";

// A server for two ranks, each at the other end of a socket pair.
class Served : PmiServer::Owner {
 public:
  Served() {
    for (int rank = 0; rank < 2; ++rank) {
      int ends[2];
      REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
      clients_[rank] = Descriptor(ends[0]);
      connections_[rank] = std::make_unique<Connection>(
          loop, Descriptor(ends[1]), [this, rank](auto bytes) { server.receive(rank, bytes); });
    }
  }

  // Gives the replies that have come so far.
  std::string ask(int rank, std::string_view bytes) {
    REQUIRE(write(clients_[rank].get(), bytes.data(), bytes.size()) == std::ssize(bytes));
    connections_[rank]->drain();
    return replies(rank);
  }

  std::string replies(int rank) const {
    std::string bytes(1 << 20, '\0');
    const ssize_t count = recv(clients_[rank].get(), bytes.data(), bytes.size(), MSG_DONTWAIT);
    bytes.resize(std::max<ssize_t>(count, 0));
    return bytes;
  }

  EventLoop loop;
  PmiServer::Names names;
  PmiServer server{*this, {"job", {0, 1}, "(vector,(0,1,2))", 8}, names};
  std::vector<PmiServer::Request> spawned;
  Words events;

 private:
  void reply(int rank, std::string_view line) override { connections_[rank]->send(line); }
  void aborted(int rank, int code) override { events.push_back(text(rank, " aborted ", code)); }
  void broken(int rank, const std::string&) override { events.push_back(text(rank, " broken")); }
  int spawn(int, const std::vector<PmiServer::Request>& blocks) override {
    spawned = blocks;
    return 1;
  }
  void check_spawned(int job) override {
    if (job != 1) throw Failure(status::failed, "no such job");
  }

  Descriptor clients_[2];
  std::unique_ptr<Connection> connections_[2];
};

}  // namespace

TEST_CASE_METHOD(Served, "the PMI server describes the job") {
  CHECK(ask(1, "cmd=init pmi_version=2\n").ends_with("rc=-1\n"));
  CHECK_FALSE(server.is_open(1));
  CHECK(ask(1, init) == "cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0\n");
  CHECK(ask(1, "cmd=get_maxes\n") == "cmd=maxes kvsname_max=256 keylen_max=64 vallen_max=1024\n");
  CHECK(ask(1, "cmd=get_my_kvsname\n") == "cmd=my_kvsname kvsname=job\n");
  CHECK(ask(1, "cmd=get_appnum\n") == "cmd=appnum appnum=1\n");
  CHECK(ask(1, "cmd=get_universe_size\n") == "cmd=universe_size size=8\n");
  CHECK(ask(1, "cmd=get kvsname=job key=PMI_process_mapping\n") ==
        "cmd=get_result rc=0 value=(vector,(0,1,2))\n");
}

TEST_CASE_METHOD(Served, "PMI values survive any cut, and can be overwritten") {
  ask(0, "cmd=put kvsname=job key=k value=old\n");
  std::string answer;
  for (const char c : std::string("key=k  cmd=put kvsname=job value=a=3 key=b\n")) {
    answer += ask(0, {&c, 1});
  }
  CHECK(answer == "cmd=put_result rc=0\n");
  CHECK(ask(1, "cmd=get kvsname=job key=k\n") == "cmd=get_result rc=0 value=a=3 key=b\n");
}

TEST_CASE_METHOD(Served, "PMI requests that cannot be met are refused") {
  for (const std::string& request :
       Words{"cmd=get kvsname=job key=absent", "cmd=put kvsname=other key=k value=v",
             "cmd=put kvsname=job value=v", "cmd=lookup_name service=s",
             "cmd=put kvsname=job key=k value=" + std::string(1024, 'v'),
             "cmd=unpublish_name service=s"}) {
    CHECK(ask(0, request + "\n").find("_result rc=-1") != std::string::npos);
  }
  CHECK(events.empty());
  ask(0, "hello\n");
  ask(1, std::string(70'000, 'x'));
  CHECK(events == Words{"0 broken", "1 broken"});
}

TEST_CASE_METHOD(Served, "a request to spawn gets one answer, after its last block") {
  CHECK(ask(0, "mcmd=spawn\ntotspawns=2\nspawnssofar=1\narg1=a b=c\nendcmd\n").empty());
  CHECK(ask(0, "mcmd=spawn\ntotspawns=2\nspawnssofar=2\narg1=\nendcmd\n") ==
        "cmd=spawn_result rc=0 job=1\n");
  REQUIRE(spawned.size() == 2);
  CHECK(spawned[0].at("arg1") == "a b=c");
  CHECK(spawned[1].at("arg1").empty());
  CHECK(ask(0, "cmd=spawn_status job=2\n") == "cmd=spawn_result rc=-1 msg=no%20such%20job\n");
}

TEST_CASE_METHOD(Served, "a name is published once, for every rank") {
  CHECK(ask(0, "cmd=publish_name service=s port=p\n") == "cmd=publish_result rc=0\n");
  CHECK(ask(1, "cmd=publish_name service=s port=q\n").starts_with("cmd=publish_result rc=-1"));
  CHECK(ask(1, "cmd=lookup_name service=s\n") == "cmd=lookup_result rc=0 port=p\n");
  CHECK(ask(0, "cmd=unpublish_name service=s\n") == "cmd=unpublish_result rc=0\n");
  CHECK(names.empty());
}

TEST_CASE_METHOD(Served, "PMI requests behind a barrier are answered after it") {
  ask(0, init);
  CHECK(ask(0, "cmd=barrier_in\ncmd=get kvsname=job key=k\ncmd=finalize\n").empty());
  CHECK_FALSE(server.is_open(0));
  ask(1, "cmd=put kvsname=job key=k value=late\n");
  CHECK(ask(1, "cmd=barrier_in\n") == "cmd=barrier_out\n");
  CHECK(replies(0) == "cmd=barrier_out\ncmd=get_result rc=0 value=late\ncmd=finalize_ack\n");
  ask(0, init);
  CHECK(server.is_open(0));
  CHECK(events.empty());
}

TEST_CASE_METHOD(Served, "an abort does not wait for a barrier") {
  ask(1, "cmd=barrier_in\ncmd=abort exitcode=7\n");
  CHECK(events == Words{"1 aborted 7"});
}

TEST_CASE_METHOD(Served, "a second program cannot start while the first is open") {
  ask(0, text(init, init));
  CHECK(events == Words{"0 broken"});
}

TEST_CASE_METHOD(Served, "a rank that leaves breaks only the barriers that it did not enter") {
  SECTION("it leaves second") {
    ask(1, "cmd=barrier_in\n");
    server.depart(0);
  }
  SECTION("it leaves first, having entered one") {
    ask(0, "cmd=barrier_in\n");
    server.depart(0);
    CHECK(ask(1, "cmd=barrier_in\n") == "cmd=barrier_out\n");
    CHECK(events.empty());
    ask(1, "cmd=barrier_in\n");
  }
  CHECK(events == Words{"0 broken"});
}

TEST_CASE_METHOD(Served, "replies that a rank reads late neither block nor get lost") {
  const std::string value(1000, 'v');
  ask(0, text("cmd=put kvsname=job key=k value=", value, "\n"));
  std::string requests;
  std::string expected;
  for (int i = 0; i < 1000; ++i) {
    requests += "cmd=get kvsname=job key=k\n";
    expected += text("cmd=get_result rc=0 value=", value, "\n");
  }
  std::string answers = ask(0, requests);
  while (answers.size() < expected.size()) {
    loop.turn();
    answers += replies(0);
  }
  CHECK((answers == expected));
}

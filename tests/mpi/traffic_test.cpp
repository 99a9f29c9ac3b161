// Random traffic, of which every byte is checked. All ranks draw the same plan from a seed, and
// each plays its part. TEST_SEEDS sets how many seeds are tried.
#include <array>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <random>

#include "tests/mpi/harness.hpp"

namespace {

constexpr int messages_in_round = 120;
constexpr int rounds = 4;
constexpr int margin = 16;
constexpr unsigned char filler = 0xa5;

enum class Sending : std::uint8_t { blocking, standard, synchronous, persistent, count };
enum class Receiving : std::uint8_t {
  exact,
  any_tag,
  any_source,
  persistent,
  probed,
  claimed,
  count
};

struct Message {
  int from;
  int to;
  int comm;
  int tag;
  int length;
  std::array<int, 2> runs;  // Of the sender's and the receiver's layout. Zero is contiguous.
  Sending sending;
  Receiving receiving;
  bool is_received_late;
  std::size_t start;  // Of its data, in the noise.
};

// Where a message's bytes lie: in runs with a gap of one byte after each, between two margins.
class Room {
 public:
  Room(int length, int run)
      : length_(length),
        run_(run),
        bytes_(2 * margin + length + (run > 0 ? length / run : 0), filler) {
    if (run == 0) return;
    MPI_Datatype parts[] = {MPI_DATATYPE_NULL, MPI_BYTE};
    MPI_Type_vector(length / run, run, run + 1, MPI_BYTE, parts);
    const int lengths[] = {1, length % run};
    const MPI_Aint places[] = {0, MPI_Aint{length / run} * (run + 1)};
    MPI_Type_create_struct(2, lengths, places, parts, &type);
    MPI_Type_commit(&type);
    MPI_Type_free(parts);
  }
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;
  ~Room() {
    if (run_ > 0) MPI_Type_free(&type);
  }

  void* base() { return bytes_.data() + margin; }
  int count() const { return run_ > 0 ? 1 : length_; }
  void fill(const unsigned char* data) { spread(data, bytes_.data()); }
  bool holds(const unsigned char* data) const {
    Bytes wanted(bytes_.size(), filler);
    spread(data, wanted.data());
    return wanted == bytes_;
  }

  MPI_Datatype type = MPI_BYTE;

 private:
  void spread(const unsigned char* data, unsigned char* out) const {
    const int step = run_ > 0 ? run_ : length_;
    for (int done = 0, gaps = 0; done < length_; done += step, ++gaps) {
      std::memcpy(out + margin + done + gaps, data + done, std::min(step, length_ - done));
    }
  }

  int length_;
  int run_;
  Bytes bytes_;
};

struct Part {
  Part(const Message& planned, bool receives)
      : message(planned),
        room(planned.length, planned.runs[receives ? 1 : 0]),
        is_receive(receives) {}

  Message message;
  Room room;
  bool is_receive;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Status status{};
};

class Traffic {
 public:
  Traffic(const Ranks& ranks, unsigned seed)
      : rank_(ranks.rank), size_(ranks.size), random_(seed), noise_(5 << 20) {
    for (std::size_t at = 0; at < noise_.size(); at += 8) {
      const std::uint64_t word = random_();
      std::memcpy(noise_.data() + at, &word, sizeof word);
    }
    OK(MPI_Comm_dup(MPI_COMM_WORLD, &comms_[1]));
  }
  Traffic(const Traffic&) = delete;
  Traffic& operator=(const Traffic&) = delete;
  ~Traffic() { MPI_Comm_free(&comms_[1]); }

  // Every rank goes through the plan in one order, so a call that blocks is sure to be met.
  void play_round() {
    const int root = below(size_);
    Room news(draw_length(), 0);
    const unsigned char* truth = noise_.data() + below(1 << 20);
    if (rank_ == root) news.fill(truth);
    MPI_Request broadcast = MPI_REQUEST_NULL;
    OK(MPI_Ibcast(news.base(), news.count(), MPI_BYTE, root, comms_[below(2)], &broadcast));

    const bool has_wild_sources = below(2) == 0;
    for (int i = 0; i < messages_in_round; ++i) {
      const Message message = draw(i, has_wild_sources);
      if (message.from == rank_) send(parts_.emplace_back(message, false));
      if (message.to == rank_) late_.push_back(&parts_.emplace_back(message, true));
      if (message.to == rank_ && !message.is_received_late) catch_up();
    }
    catch_up();
    for (Part& part : parts_) finish(part);
    parts_.clear();
    OK(MPI_Wait(&broadcast, MPI_STATUS_IGNORE));
    REQUIRE(news.holds(truth));
    OK(MPI_Barrier(MPI_COMM_WORLD));
  }

 private:
  int below(int end) { return static_cast<int>(random_() % end); }

  // Of any magnitude, and often at a change of protocol. A ready-to-send has 23 bytes.
  int draw_length() {
    constexpr int edges[] = {1, 23, 1024, 2048, 8192, 32768, 262144};
    return below(3) == 0 ? edges[below(std::size(edges))] + below(3) - 1 : below(1 << below(22));
  }

  // A receive from any source can tell its message only by a tag of its own.
  Message draw(int number, bool has_wild_sources) {
    const auto draw_run = [&] { return below(3) == 0 ? 7 + below(1 << below(14)) : 0; };
    Message message{below(size_),
                    below(size_),
                    below(2),
                    has_wild_sources ? number : below(3),
                    draw_length(),
                    {draw_run(), draw_run()},
                    static_cast<Sending>(below(static_cast<int>(Sending::count))),
                    static_cast<Receiving>(below(static_cast<int>(Receiving::count))),
                    below(3) != 0,
                    static_cast<std::size_t>(below(1 << 20))};
    if (!has_wild_sources && message.receiving == Receiving::any_source)
      message.receiving = Receiving::exact;
    if (message.from == message.to && message.sending == Sending::blocking)
      message.sending = Sending::standard;
    return message;
  }

  void send(Part& part) {
    const Message& message = part.message;
    Room& room = part.room;
    room.fill(noise_.data() + message.start);
    if (message.sending == Sending::blocking) {
      catch_up();
      OK(MPI_Send(room.base(), room.count(), room.type, message.to, message.tag,
                  comms_[message.comm]));
      return;
    }
    const auto start = message.sending == Sending::standard      ? MPI_Isend
                       : message.sending == Sending::synchronous ? MPI_Issend
                                                                 : MPI_Send_init;
    OK(start(room.base(), room.count(), room.type, message.to, message.tag, comms_[message.comm],
             &part.request));
    if (message.sending == Sending::persistent) OK(MPI_Start(&part.request));
  }

  void catch_up() {
    for (Part* part : std::exchange(late_, {})) receive(*part);
  }

  void receive(Part& part) {
    const Message& message = part.message;
    Room& room = part.room;
    const int source = message.receiving == Receiving::any_source ? MPI_ANY_SOURCE : message.from;
    const int tag = message.receiving == Receiving::any_tag ? MPI_ANY_TAG : message.tag;
    if (message.receiving == Receiving::claimed) {
      MPI_Message claimed = MPI_MESSAGE_NULL;
      OK(MPI_Mprobe(source, tag, comms_[message.comm], &claimed, &part.status));
      check_status(part);
      OK(MPI_Imrecv(room.base(), room.count(), room.type, &claimed, &part.request));
      return;
    }
    if (message.receiving == Receiving::probed) {
      OK(MPI_Probe(source, tag, comms_[message.comm], &part.status));
      check_status(part);
    }
    const auto start = message.receiving == Receiving::persistent ? MPI_Recv_init : MPI_Irecv;
    OK(start(room.base(), room.count(), room.type, source, tag, comms_[message.comm],
             &part.request));
    if (message.receiving == Receiving::persistent) OK(MPI_Start(&part.request));
  }

  static void check_status(const Part& part) {
    REQUIRE(part.status.MPI_SOURCE == part.message.from);
    REQUIRE(part.status.MPI_TAG == part.message.tag);
    REQUIRE(count_in(part.status) == part.message.length);
  }

  void finish(Part& part) {
    INFO(part.message.length << " bytes from rank " << part.message.from << " to "
                             << part.message.to);
    OK(MPI_Wait(&part.request, &part.status));
    if (part.request != MPI_REQUEST_NULL) OK(MPI_Request_free(&part.request));
    if (part.is_receive) check_status(part);
    REQUIRE(part.room.holds(noise_.data() + part.message.start));
  }

  int rank_;
  int size_;
  std::mt19937_64 random_;
  Bytes noise_;
  MPI_Comm comms_[2] = {MPI_COMM_WORLD, MPI_COMM_NULL};
  std::deque<Part> parts_;
  std::vector<Part*> late_;
};

}  // namespace

MPI_TEST("random traffic arrives byte for byte, and touches nothing else") {
  const char* seeds = std::getenv("TEST_SEEDS");
  for (unsigned seed = 1; seed <= (seeds ? std::strtoul(seeds, nullptr, 10) : 8); ++seed) {
    INFO("seed " << seed);
    Traffic traffic(*this, seed);
    for (int round = 0; round < rounds; ++round) traffic.play_round();
  }
}

#include <cstring>
#include <numeric>
#include <vector>

#include "tests/mpi/harness.hpp"

// It uses the types of the ABI, which the harness brings.
#include "include/mpi-ext.h"

namespace {

constexpr int item_bytes = 20;
constexpr int failure = MPI_ERR_CONVERSION;

enum class Step { none, state, query, pack, unpack, region_count, regions, state_free };

// Its items are packed, whole ones only. Its two rows are regions.
struct Document {
  Document(int items, int first) : text(items * item_bytes), rows(2, std::vector<int>(items)) {
    std::iota(text.begin(), text.end(), first);
    for (auto& row : rows) std::iota(row.begin(), row.end(), ++first);
  }
  bool operator==(const Document&) const = default;

  std::vector<unsigned char> text;
  std::vector<std::vector<int>> rows;
};

// An in-order custom type for Documents, which watches how its callbacks are used.
class DocumentType {
 public:
  explicit DocumentType(Step failing = Step::none) : failing_(failing) {
    MPIX_Type_create_custom(start, end, query, pack, unpack, count_rows, list_rows, this, 1,
                            &handle);
  }
  DocumentType(const DocumentType&) = delete;
  DocumentType& operator=(const DocumentType&) = delete;
  ~DocumentType() {
    MPI_Type_free(&handle);
    CHECK(live_states_ == 0);
    CHECK(surprises_ == 0);
  }

  MPI_Datatype handle = MPI_DATATYPE_NULL;

 private:
  struct State {
    int result(Step step) const { return type.failing_ == step ? failure : MPI_SUCCESS; }
    unsigned char* advance(MPI_Count offset, MPI_Count bytes) {
      type.surprises_ += offset != next || bytes % item_bytes != 0;
      next += bytes;
      return document.text.data() + offset;
    }

    DocumentType& type;
    Document& document;
    MPI_Count next = 0;
  };
  static State& of(void* state) { return *static_cast<State*>(state); }

  static int start(void* context, const void* buf, MPI_Count, void** state) {
    auto& type = *static_cast<DocumentType*>(context);
    if (type.failing_ == Step::state) return failure;
    *state = new State{type, *static_cast<Document*>(const_cast<void*>(buf))};
    ++type.live_states_;
    return MPI_SUCCESS;
  }
  static int end(void* state) {
    const int result = of(state).result(Step::state_free);
    --of(state).type.live_states_;
    delete &of(state);
    return result;
  }
  static int query(void* state, const void*, MPI_Count, MPI_Count* size) {
    *size = std::ssize(of(state).document.text);
    return of(state).result(Step::query);
  }
  static int pack(void* state, const void*, MPI_Count, MPI_Count offset, void* out, MPI_Count room,
                  MPI_Count* used) {
    *used = std::min<MPI_Count>(room / item_bytes, 7) * item_bytes;
    std::memcpy(out, of(state).advance(offset, *used), *used);
    return of(state).result(Step::pack);
  }
  static int unpack(void* state, void*, MPI_Count, MPI_Count offset, const void* in,
                    MPI_Count bytes) {
    std::memcpy(of(state).advance(offset, bytes), in, bytes);
    return of(state).result(Step::unpack);
  }
  static int count_rows(void* state, void*, MPI_Count, MPI_Count* regions) {
    *regions = std::ssize(of(state).document.rows);
    return of(state).result(Step::region_count);
  }
  static int list_rows(void* state, void*, MPI_Count, MPI_Count, void* bases[], MPI_Count lengths[],
                       MPI_Datatype types[]) {
    for (auto& row : of(state).document.rows) {
      *bases++ = row.data();
      *lengths++ = std::ssize(row);
      *types++ = MPI_INT;
    }
    return of(state).result(Step::regions);
  }

  Step failing_;
  int live_states_ = 0;
  int surprises_ = 0;
};

}  // namespace

MPI_TEST("a custom type works in every send mode") {
  const int items = GENERATE(0, 3, 1500, 40'000);
  const DocumentType type;
  const Document sent(items, 1);
  MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
  for (const auto send : {MPI_Send, MPI_Ssend, MPI_Rsend, MPI_Bsend}) {
    Document received(items, 0);
    MPI_Request request;
    MPI_Irecv(&received, 1, type.handle, previous, 0, MPI_COMM_WORLD, &request);
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK(send(&sent, 1, type.handle, next, 0, MPI_COMM_WORLD) == MPI_SUCCESS);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK((received == sent));
  }
  void* buffer = nullptr;
  int bytes = 0;
  MPI_Buffer_detach(&buffer, &bytes);

  Document replaced(items, next);
  MPI_Sendrecv_replace(&replaced, 1, type.handle, next, 0, previous, 0, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
  CHECK((replaced == Document(items, rank)));
}

MPI_TEST("a custom message can be probed, and received as bytes") {
  const int items = GENERATE(3, 1500, 40'000);
  const DocumentType type;
  const Document sent(items, 1);
  MPI_Request request;
  MPI_Send_init(&sent, 1, type.handle, next, 0, MPI_COMM_WORLD, &request);

  MPI_Start(&request);
  MPI_Message message;
  MPI_Status status;
  int bytes = 0;
  MPI_Mprobe(previous, 0, MPI_COMM_WORLD, &message, &status);
  MPI_Get_count(&status, MPI_BYTE, &bytes);
  CHECK(bytes == items * (item_bytes + 8));
  Document received(items, 0);
  MPI_Mrecv(&received, 1, type.handle, &message, MPI_STATUS_IGNORE);
  CHECK((received == sent));
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Start(&request);
  std::vector<char> raw(bytes);
  MPI_Recv(raw.data(), bytes, MPI_BYTE, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  CHECK(std::memcmp(raw.data(), sent.text.data(), sent.text.size()) == 0);
  CHECK(std::memcmp(&raw[bytes - items * 4], sent.rows[1].data(), items * 4) == 0);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
}

// The later rounds go through a channel. The pieces here are too short to be cut.
MPI_TEST("plain bytes reach an unpack callback, and nothing else does") {
  const int items = 200;
  const DocumentType type;
  const Document sent(items, 1);
  Bytes raw(items * (item_bytes + 8));
  MPI_Sendrecv(&sent, 1, type.handle, 0, 0, raw.data(), length_of(raw), MPI_BYTE, 0, 0,
               MPI_COMM_SELF, MPI_STATUS_IGNORE);
  for (int round = 0; round < 40; ++round) {
    Document received(items, 0);
    MPI_Sendrecv(raw.data(), length_of(raw), MPI_BYTE, next, 0, &received, 1, type.handle, previous,
                 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK((received == sent));
  }
}

MPI_TEST("a callback's error fails its own side, and neither side hangs") {
  const int items = GENERATE(3, 40'000);
  const Step step = GENERATE(Step::state, Step::query, Step::pack, Step::unpack, Step::region_count,
                             Step::regions, Step::state_free);
  CAPTURE(items, step);
  const DocumentType sound;
  const DocumentType faulty(step);
  const Document sent(items, 1);
  Document received(items, 0);
  const auto exchange = [&](const DocumentType& out, const DocumentType& in) {
    return MPI_Sendrecv(&sent, 1, out.handle, next, 0, &received, 1, in.handle, previous, 0,
                        MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  };
  CHECK(exchange(sound, faulty) == (step == Step::pack ? MPI_SUCCESS : failure));
  const bool sender_fails = rank == 0 && step != Step::unpack;
  std::vector<char> raw(items * (item_bytes + 8));
  CHECK(MPI_Sendrecv(&sent, 1, sender_fails ? faulty.handle : sound.handle, next, 0, raw.data(),
                     static_cast<int>(raw.size()), MPI_BYTE, previous, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE) == (sender_fails ? failure : MPI_SUCCESS));
  CHECK(exchange(sound, sound) == MPI_SUCCESS);
  CHECK((received == sent));
}

MPI_TEST("a cancelled or truncated receive frees its state once") {
  const DocumentType type;
  Document small(3, 0);
  MPI_Request request;
  MPI_Status status;
  int cancelled = 0;
  MPI_Irecv(&small, 1, type.handle, 0, 0, MPI_COMM_SELF, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, &status);
  MPI_Test_cancelled(&status, &cancelled);
  CHECK(cancelled == 1);

  const Document large(GENERATE(4, 40'000), 1);
  CHECK(MPI_Sendrecv(&large, 1, type.handle, next, 0, &small, 1, type.handle, previous, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE) == MPI_ERR_TRUNCATE);
}

MPI_TEST("a call that needs a type map refuses a custom type") {
  const DocumentType type;
  Document document(1, 0);
  MPI_Datatype outer;
  MPI_Status status{};
  char packed[64];
  int number = 0;
  CHECK(MPI_Type_contiguous(2, type.handle, &outer) == MPI_ERR_TYPE);
  CHECK(MPI_Type_size(type.handle, &number) == MPI_ERR_TYPE);
  CHECK(MPI_Get_count(&status, type.handle, &number) == MPI_ERR_TYPE);
  CHECK(MPI_Pack(&document, 1, type.handle, packed, 64, &number, MPI_COMM_WORLD) == MPI_ERR_TYPE);
  CHECK(MPI_Bcast(&document, 1, type.handle, 0, MPI_COMM_WORLD) == MPI_ERR_TYPE);
}

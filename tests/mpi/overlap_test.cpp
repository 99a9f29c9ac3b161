// What rank 0 has started must end for the last rank while rank 0 stays outside MPI.
#include <algorithm>
#include <atomic>

#include "tests/mpi/file_harness.hpp"
#include "tests/mpi/helper_thread.hpp"
#include "tests/mpi/recall.hpp"

namespace {

template <class Base>
struct Overlap : Base {
  void finish(std::vector<MPI_Request>& requests) const {
    if (this->rank == 0) recall.await();
    OK(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
    if (this->rank == last) recall.call_back();
  }
  void finish(MPI_Request request) const {
    std::vector requests{request};
    finish(requests);
  }

  const int last = this->size - 1;
  const Recall recall{this->rank};
};
#define OVERLAP_TEST(name) TEST_CASE_METHOD(Overlap<Ranks>, name)

std::atomic<int> calls_on_other_threads = 0;
const std::thread::id main_thread = std::this_thread::get_id();

void add_and_note_thread(void* in, void* inout, int* count, MPI_Datatype* /*type*/) {
  if (std::this_thread::get_id() != main_thread) ++calls_on_other_threads;
  for (int i = 0; i < *count; ++i) static_cast<int*>(inout)[i] += static_cast<int*>(in)[i];
}

}  // namespace

OVERLAP_TEST("a long message moves while its sender or its receiver computes") {
  const int sender = GENERATE(true, false) ? 0 : last;
  const int stride = GENERATE(1, 2);
  constexpr int count = 1'000'001;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  OK(MPI_Type_vector(count, 1, stride, MPI_INT, &type));
  OK(MPI_Type_commit(&type));
  std::vector<int> values(std::size_t{count} * stride, rank == sender ? 7 : 0);
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == sender)
    OK(MPI_Isend(values.data(), 1, type, last - sender, 0, MPI_COMM_WORLD, &request));
  if (rank == last - sender)
    OK(MPI_Irecv(values.data(), 1, type, sender, 0, MPI_COMM_WORLD, &request));
  finish(request);
  if (rank == last - sender) CHECK(std::ranges::count(values, 7) == count);
  OK(MPI_Type_free(&type));
}

// Several windows of credits.
OVERLAP_TEST("credits move while the sender or the receiver computes") {
  const int sender = GENERATE(true, false) ? 0 : last;
  constexpr int count = 600;
  constexpr int length = 20'000;
  const Bytes out = pattern(std::size_t{count} * length, 3);
  Bytes in(out.size());
  std::vector requests(count, MPI_REQUEST_NULL);
  for (std::size_t i = 0; i < count; ++i) {
    if (rank == sender) {
      OK(MPI_Isend(&out[i * length], length, MPI_BYTE, last - sender, 0, MPI_COMM_WORLD,
                   &requests[i]));
    } else if (rank == last - sender) {
      OK(MPI_Irecv(&in[i * length], length, MPI_BYTE, sender, 0, MPI_COMM_WORLD, &requests[i]));
    }
  }
  finish(requests);
  if (rank == last - sender) CHECK((in == out));
}

OVERLAP_TEST("a buffered send leaves while its sender computes") {
  const Bytes out = pattern(3'000'001, 5);
  Bytes in(out.size());
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0));
  if (rank == 0) OK(MPI_Bsend(out.data(), length_of(out), MPI_BYTE, last, 0, MPI_COMM_WORLD));
  if (rank == last)
    OK(MPI_Irecv(in.data(), length_of(in), MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request));
  finish(request);
  if (rank == last) CHECK((in == out));
  void* buffer = nullptr;
  int bytes = 0;
  OK(MPI_Buffer_detach(static_cast<void*>(&buffer), &bytes));
}

OVERLAP_TEST("a nonblocking or persistent collective moves while a rank computes") {
  const int count = GENERATE(1, 1'000'001);
  const bool is_persistent = GENERATE(false, true);
  // A communicator gets shared memory once it is used.
  const int earlier_calls = GENERATE(0, 50);
  std::vector<int> sums(count, rank + 1);
  MPI_Request request = MPI_REQUEST_NULL;
  for (int call = 0; call < earlier_calls; ++call) {
    OK(MPI_Ibarrier(MPI_COMM_WORLD, &request));
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  }
  if (is_persistent) {
    OK(MPI_Allreduce_init(MPI_IN_PLACE, sums.data(), count, MPI_INT, MPI_SUM, MPI_COMM_WORLD,
                          MPI_INFO_NULL, &request));
    OK(MPI_Start(&request));
  } else {
    OK(MPI_Iallreduce(MPI_IN_PLACE, sums.data(), count, MPI_INT, MPI_SUM, MPI_COMM_WORLD,
                      &request));
  }
  finish(request);
  if (is_persistent) OK(MPI_Request_free(&request));
  CHECK(std::ranges::count(sums, size * (size + 1) / 2) == count);
}

MPI_TEST("a user-defined reduction runs only on the program's thread") {
  constexpr int count = 100'000;
  std::vector<int> sums(count, 1);
  MPI_Op op = MPI_OP_NULL;
  OK(MPI_Op_create(add_and_note_thread, 1, &op));
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank != 0) usleep(20'000);
  OK(MPI_Iallreduce(MPI_IN_PLACE, sums.data(), count, MPI_INT, op, MPI_COMM_WORLD, &request));
  if (rank == 0) usleep(100'000);
  OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  OK(MPI_Op_free(&op));
  CHECK(std::ranges::count(sums, size) == count);
  CHECK(calls_on_other_threads == 0);
}

TEST_CASE_METHOD(Overlap<Folder>, "the shared file pointer moves while its owner computes") {
  open();
  if (rank == last) OK(MPI_File_write_shared(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE));
  finish(MPI_REQUEST_NULL);
  OK(MPI_Barrier(MPI_COMM_WORLD));
  MPI_Offset place = 0;
  OK(MPI_File_get_position_shared(file, &place));
  CHECK(place == sizeof rank);
}

TEST_CASE_METHOD(Overlap<Folder>, "a nonblocking collective write moves while a rank computes") {
  open();
  view_in_turns(MPI_INT, sizeof(int));
  constexpr int count = 100'000;
  const std::vector<int> out(count, rank + 1);
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank != 0) usleep(20'000);
  OK(MPI_File_iwrite_at_all(file, 0, out.data(), count, MPI_INT, &request));
  finish(request);
  std::vector<int> in(count);
  OK(MPI_File_read_at_all(file, 0, in.data(), count, MPI_INT, MPI_STATUS_IGNORE));
  CHECK((in == out));
}

MPI_TEST("the helper thread parks when nothing is pending, and comes back for more") {
  for (int round = 0; round < 2; ++round) {
    const Recall recall(rank);
    MPI_Request request = MPI_REQUEST_NULL;
    OK(MPI_Irecv(nullptr, 0, MPI_BYTE, previous, 0, MPI_COMM_WORLD, &request));
    if (rank != 0) OK(MPI_Ssend(nullptr, 0, MPI_BYTE, next, 0, MPI_COMM_WORLD));
    if (next == 0) recall.call_back();
    if (rank == 0) recall.await();
    if (rank == 0) OK(MPI_Send(nullptr, 0, MPI_BYTE, next, 0, MPI_COMM_WORLD));
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    CHECK(helper_threads().size() == 1);
    await_parking();
  }
}

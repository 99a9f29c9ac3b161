// Very long messages and very many, between two ranks.
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/mpi/harness.hpp"

namespace {

long peak_resident_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024;
}

}  // namespace

// It comes first, while the peak is still low. The messages add up to 600 MB.
NONPORTABLE_TEST("a slow receiver's backlog stays bounded") {
  constexpr int messages = 20'000;
  Bytes data(30'000);
  const long before = peak_resident_bytes();
  for (int i = 0; i < messages; ++i) {
    if (rank == 0) {
      MPI_Send(data.data(), length_of(data), MPI_BYTE, 1, 0, MPI_COMM_WORLD);
      continue;
    }
    MPI_Recv(data.data(), length_of(data), MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (i % 4 == 0) usleep(20);
  }
  CHECK(peak_resident_bytes() - before < 150 << 20);
}

NONPORTABLE_TEST("flow control lets a receiver take the last of many messages first") {
  constexpr int messages = 3000;
  std::vector<int> data(500);
  for (int i = 0; i < messages; ++i) {
    const int tag = rank == 0 ? i : messages - 1 - i;
    data[0] = tag;
    if (rank == 0) {
      OK(MPI_Send(data.data(), 500, MPI_INT, 1, tag, MPI_COMM_WORLD));
    } else {
      OK(MPI_Recv(data.data(), 500, MPI_INT, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
      REQUIRE(data[0] == tag);
    }
  }
}

MPI_TEST("sends that flow control holds back keep their order") {
  constexpr int messages = 50'000;
  std::vector<int> values(messages);
  std::vector<MPI_Request> requests(messages);
  for (int i = 0; i < messages; ++i) {
    values[i] = i;
    MPI_Isend(&values[i], 1, MPI_INT, next, 0, MPI_COMM_WORLD, &requests[i]);
  }
  std::vector<int> received(messages);
  for (int& value : received) {
    MPI_Recv(&value, 1, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  OK(MPI_Waitall(messages, requests.data(), MPI_STATUSES_IGNORE));
  REQUIRE((received == values));
}

MPI_TEST("a message of 2 GiB has an exact large count and an undefined small one") {
  constexpr MPI_Count length = MPI_Count{1} << 31;
  constexpr MPI_Count stride = 1'000'003;
  auto* data = static_cast<unsigned char*>(
      mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  REQUIRE(data != MAP_FAILED);
  const auto mark = [](MPI_Count at) { return static_cast<unsigned char>(at % 255 + 1); };
  if (rank == 0) {
    for (MPI_Count at = length - 1; at >= 0; at -= stride) data[at] = mark(at);
    OK(MPI_Send_c(data, length, MPI_BYTE, 1, 0, MPI_COMM_WORLD));
  } else {
    MPI_Status statuses[2];
    OK(MPI_Probe(0, 0, MPI_COMM_WORLD, &statuses[0]));
    OK(MPI_Recv_c(data, length, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &statuses[1]));
    for (const MPI_Status& status : statuses) {
      MPI_Count count = 0;
      OK(MPI_Get_count_c(&status, MPI_BYTE, &count));
      REQUIRE(count == length);
      REQUIRE(count_in(status) == MPI_UNDEFINED);
    }
    for (MPI_Count at = length - 1; at >= 0; at -= stride) REQUIRE(data[at] == mark(at));
  }
  munmap(data, length);
}

NONPORTABLE_TEST("a million duplicates live at once, at under 1 KiB each") {
  // Over TCP each would take system calls, and show nothing more.
  const int count = std::getenv("TAGLINE_SHM") ? 20'000 : 1'000'000;
  const auto allocated = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  std::vector<MPI_Comm> copies(count);
  MPI_Request batch[100];
  const std::size_t before = allocated();
  int faults = 0;
  for (int made = 0; made < count;) {
    for (MPI_Request& request : batch)
      faults += MPI_Comm_idup(MPI_COMM_WORLD, &copies[made++], &request);
    faults += MPI_Waitall(100, batch, MPI_STATUSES_IGNORE);
  }
  REQUIRE(allocated() < before + std::size_t{1024} * count);
  for (int i = 0; i < count; i += 9973) OK(MPI_Send(&i, 1, MPI_INT, next, 0, copies[i]));
  for (int i = (count - 1) / 9973 * 9973; i >= 0; i -= 9973) {
    int value = -1;
    OK(MPI_Recv(&value, 1, MPI_INT, previous, 0, copies[i], MPI_STATUS_IGNORE));
    REQUIRE(value == i);
  }
  for (MPI_Comm& copy : copies) faults += MPI_Comm_free(&copy);
  REQUIRE(faults == 0);
}

MPI_TEST("persistent collectives that are a whole lap of tags apart keep their own data") {
  int values[] = {rank == 0 ? 111 : 0, rank == 0 ? 222 : 0};
  MPI_Request kept[2];
  OK(MPI_Bcast_init(&values[0], 1, MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &kept[0]));
  for (int i = 1; i < 1 << 22; ++i) {
    MPI_Bcast_init(&values[1], 1, MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &kept[1]);
    MPI_Request_free(&kept[1]);
  }
  OK(MPI_Bcast_init(&values[1], 1, MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &kept[1]));
  OK(MPI_Start(&kept[rank % 2]));
  OK(MPI_Start(&kept[1 - rank % 2]));
  OK(MPI_Waitall(2, kept, MPI_STATUSES_IGNORE));
  CHECK(values[0] == 111);
  CHECK(values[1] == 222);
  for (MPI_Request& request : kept) OK(MPI_Request_free(&request));
}

// Files: pointers, consistency, sizes, hints and errors.
#include <sys/fsuid.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <numeric>

#include "tests/mpi/file_harness.hpp"

namespace {

std::vector<int> counting(int count, int first = 0) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

MPI_Offset ask(int (*query)(MPI_File, MPI_Offset*), MPI_File file) {
  MPI_Offset answer = -1;
  OK(query(file, &answer));
  return answer;
}

bool mentions(int code, const std::string& words) {
  char message[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(code, message, &length);
  return std::string(message).find(words) != std::string::npos;
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

// How many write calls this process has made; negative if the system does not count them.
long write_calls() {
  std::ifstream counters("/proc/self/io");
  std::string name;
  for (long value = 0; counters >> name >> value;) {
    if (name == "syscw:") return value;
  }
  return -1;
}

struct Raised {
  MPI_File file;
  int code;
};
std::vector<Raised> raised;

void record_error(MPI_File* file, int* code, ...) { raised.push_back({*file, *code}); }

}  // namespace

FILE_TEST("a collective read of 10 bytes from a 5-byte file counts 5") {
  store(pattern(5, 1));
  open(MPI_MODE_RDONLY);
  Bytes read(10, 99);
  OK(MPI_File_read_all(file, read.data(), 10, MPI_BYTE, &status));
  REQUIRE(count_in(status) == 5);
  REQUIRE(read == Bytes{1, 2, 3, 4, 5, 99, 99, 99, 99, 99});
}

FILE_TEST("the individual pointer counts etypes, and moves when an access starts") {
  store(counting(10 * size));
  open();
  view_in_turns(MPI_INT, sizeof(int));
  int values[3] = {};
  MPI_Request requests[2];
  OK(MPI_File_iread_all(file, values, 2, MPI_INT, &requests[0]));
  OK(MPI_File_iread_all(file, values + 2, 1, MPI_INT, &requests[1]));
  REQUIRE(ask(MPI_File_get_position, file) == 3);
  OK(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
  REQUIRE((values[0] == rank && values[1] == size + rank && values[2] == 2 * size + rank));
  OK(MPI_File_seek(file, -2, MPI_SEEK_END));
  OK(MPI_File_seek(file, 1, MPI_SEEK_CUR));
  FAILS_WITH(MPI_File_seek(file, -10, MPI_SEEK_CUR), MPI_ERR_ARG);
  OK(MPI_File_read(file, values, 3, MPI_INT, &status));
  REQUIRE((count_in(status, MPI_INT) == 1 && values[0] == 9 * size + rank));
}

FILE_TEST("the shared pointer gives each access a place of its own") {
  open();
  view(MPI_INT, MPI_INT);
  const std::vector<int> values = counting(100, 100 * rank);
  std::vector<MPI_Request> requests(50);
  for (int i = 0; i < 50; ++i)
    OK(MPI_File_iwrite_shared(file, &values[i], 1, MPI_INT, &requests[i]));
  for (int i = 50; i < 100; ++i) OK(MPI_File_write_shared(file, &values[i], 1, MPI_INT, &status));
  OK(MPI_Waitall(50, requests.data(), MPI_STATUSES_IGNORE));
  std::vector<int> all = stored<int>();
  REQUIRE(ask(MPI_File_get_position_shared, file) == 100 * size);
  std::vector<int> own;
  std::ranges::copy_if(all, std::back_inserter(own),
                       [&](int value) { return value / 100 == rank; });
  REQUIRE(own == values);
  std::ranges::sort(all);
  REQUIRE(all == counting(100 * size));
}

FILE_TEST("ordered access follows the ranks, from the shared pointer on") {
  store(std::vector{0});
  open(MPI_MODE_RDWR | MPI_MODE_APPEND);
  REQUIRE(ask(MPI_File_get_position, file) == 4);
  const std::vector<int> values = counting(rank, 1 + rank * (rank - 1) / 2);
  const int total = size * (size - 1) / 2;
  OK(MPI_File_write_ordered(file, values.data(), rank, MPI_INT, &status));
  REQUIRE(stored<int>() == counting(1 + total));
  OK(MPI_File_seek_shared(file, -4 * MPI_Offset{total}, MPI_SEEK_CUR));
  std::vector<int> read(rank);
  OK(MPI_File_read_ordered_begin(file, read.data(), rank, MPI_INT));
  FAILS_WITH(MPI_File_read_all_end(file, read.data(), &status), MPI_ERR_IO);
  FAILS_WITH(MPI_File_read_all_begin(file, nullptr, 0, MPI_INT), MPI_ERR_IO);
  OK(MPI_File_read_ordered_end(file, read.data(), &status));
  REQUIRE(read == values);
}

FILE_TEST("a sequential file takes its view from the shared pointer") {
  store(counting(2 * size));
  open(MPI_MODE_RDONLY | MPI_MODE_SEQUENTIAL);
  int value = -1;
  FAILS_WITH(MPI_File_read(file, &value, 1, MPI_INT, &status), MPI_ERR_UNSUPPORTED_OPERATION);
  OK(MPI_File_read_shared(file, &value, 1, MPI_INT, &status));
  view(MPI_INT, MPI_INT, MPI_DISPLACEMENT_CURRENT);
  OK(MPI_File_read_ordered(file, &value, 1, MPI_INT, &status));
  REQUIRE(value == size + rank);
}

FILE_TEST("a collective write merges small pieces") {
  // There a piece that is not merged takes a write of its own.
  OK(try_to_open("nfs:" + path, create_for_update, {{"cb_buffer_size", "65536"}}));
  view_in_turns(MPI_INT, sizeof(int));
  std::vector<int> values = counting(16384);
  for (int& value : values) value = value * size + rank;
  const long before = write_calls();
  OK(MPI_File_write_all(file, values.data(), 16384, MPI_INT, &status));
  REQUIRE(write_calls() - before < 100);
  REQUIRE((stored<int>() == counting(16384 * size)));
}

FILE_TEST("writers of other handles keep the bytes between a view's pieces") {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
  OK(MPI_File_open(half, path.c_str(), create_for_update, MPI_INFO_NULL, &file));
  MPI_Comm_free(&half);
  view_in_turns(MPI_INT, sizeof(int));
  std::vector<int> values = counting(100);
  for (int& value : values) value = value * size + rank;
  for (int round = 0; round < 30; ++round) {
    OK(MPI_File_write_all(file, values.data(), 100, MPI_INT, &status));
    for (int& value : values) value += 100 * size;
  }
  REQUIRE((stored<int>() == counting(3000 * size)));
}

// Rank 0 is like another program: it writes each of its pieces once, by itself, and takes no lock.
FILE_TEST("contiguous and strided writers at once lose no byte") {
  const int count = 3000;
  open(MPI_MODE_CREATE | MPI_MODE_WRONLY);
  view_in_turns(MPI_INT, sizeof(int));
  const int other = ::open(path.c_str(), O_WRONLY);
  std::vector<int> values = counting(count);
  for (int& value : values) value = value * size + rank;
  for (int round = 0; round < 10; ++round) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
      for (const int value : values) REQUIRE(pwrite(other, &value, 4, off_t{4} * value) == 4);
    }
    for (int again = 0; rank > 0 && again < 20; ++again) {
      OK(MPI_File_write_at(file, MPI_Offset{round} * count, values.data(), count, MPI_INT,
                           &status));
    }
    for (int& value : values) value += count * size;
  }
  close(other);
  REQUIRE((stored<int>() == counting(10 * count * size)));
}

FILE_TEST("in atomic mode a read never sees parts of two writes") {
  store(std::vector<int>(400));
  open();
  MPI_Datatype spread = MPI_DATATYPE_NULL;
  MPI_Type_vector(200, 1, 2, MPI_INT, &spread);
  MPI_Type_commit(&spread);
  view(MPI_INT, spread);
  MPI_Type_free(&spread);
  OK(MPI_File_set_atomicity(file, 1));
  for (int round = 0; round < 40; ++round) {
    std::vector<int> values(200, round * size + rank);
    OK(MPI_File_write_at(file, 0, values.data(), 200, MPI_INT, &status));
    OK(MPI_File_read_at(file, 0, values.data(), 200, MPI_INT, &status));
    REQUIRE(std::ranges::count(values, values[0]) == 200);
  }
}

FILE_TEST("in atomic mode an access waits for another program's lock") {
  open();
  OK(MPI_File_set_atomicity(file, 1));
  const int other = ::open(path.c_str(), O_RDWR);
  flock lock{F_WRLCK, SEEK_SET, 4 * off_t{rank}, 4, 0};
  REQUIRE(fcntl(other, F_OFD_SETLK, &lock) == 0);
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_File_iwrite_at(file, lock.l_start, &rank, 1, MPI_INT, &request));
  int is_done = 1;
  OK(MPI_Test(&request, &is_done, &status));
  REQUIRE((!is_done && stored().empty()));
  close(other);
  OK(MPI_Wait(&request, &status));
  REQUIRE(stored<int>() == counting(size));
}

FILE_TEST("pieces may lie far apart, and past 4 GiB") {
  open();
  constexpr MPI_Aint stride = MPI_Aint{5} << 30;
  MPI_Datatype sparse = MPI_DATATYPE_NULL;
  MPI_Type_create_hvector(3, 1, stride, MPI_INT, &sparse);
  MPI_Type_commit(&sparse);
  view(MPI_INT, sparse, 4 * MPI_Offset{rank});
  MPI_Type_free(&sparse);
  const std::vector<int> values = counting(3, 10 * rank);
  OK(MPI_File_write_all(file, values.data(), 3, MPI_INT, &status));
  REQUIRE(ask(MPI_File_get_size, file) == 2 * stride + 4 * MPI_Offset{size});
  std::vector<int> read(3);
  OK(MPI_File_read_at_all(file, 0, read.data(), 3, MPI_INT, &status));
  REQUIRE(read == values);
  view(MPI_BYTE, MPI_BYTE);
  OK(MPI_File_read_at(file, stride + 4 * MPI_Offset{next}, read.data(), 1, MPI_INT, &status));
  REQUIRE(read[0] == 10 * next + 1);
  FAILS_WITH(MPI_File_read_at(file, INT64_MAX - 1, read.data(), 1, MPI_INT, &status), MPI_ERR_ARG);
}

FILE_TEST("a count may pass 2 GiB") {
  REQUIRE(try_to_open("/dev/null", MPI_MODE_WRONLY) == MPI_SUCCESS);
  constexpr MPI_Count count = (MPI_Count{1} << 31) + 8;
  void* untouched = std::calloc(count, 1);
  const int code = MPI_File_write_c(file, untouched, count, MPI_BYTE, &status);
  std::free(untouched);
  OK(code);
  MPI_Count written = 0;
  MPI_Get_count_c(&status, MPI_BYTE, &written);
  REQUIRE(written == count);
  REQUIRE(ask(MPI_File_get_position, file) == count);
}

FILE_TEST("preallocating keeps the data, and never shrinks the file") {
  store(pattern(6, 1));
  open(MPI_MODE_WRONLY);
  OK(MPI_File_preallocate(file, 8));
  OK(MPI_File_preallocate(file, 2));
  OK(MPI_File_sync(file));
  REQUIRE(stored() == Bytes{1, 2, 3, 4, 5, 6, 0, 0});
  FAILS_WITH(MPI_File_set_size(file, -1), MPI_ERR_ARG);
  if (size > 1) FAILS_WITH(MPI_File_set_size(file, rank), MPI_ERR_NOT_SAME);
  REQUIRE(ask(MPI_File_get_size, file) == 8);
}

FILE_TEST("closing finishes what was started") {
  open();
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_File_iwrite_at_all(file, 4 * MPI_Offset{rank}, &rank, 1, MPI_INT, &request));
  OK(MPI_File_close(&file));
  REQUIRE(stored<int>() == counting(size));
  OK(MPI_Wait(&request, &status));
}

FILE_TEST("hints are followed and reported, and prefixes ignored") {
  OK(try_to_open("ufs:" + path, create_for_update | MPI_MODE_DELETE_ON_CLOSE,
                 {{"file_perm", "0600"},
                  {"cb_buffer_size", "4096"},
                  {"cb_nodes", "many"},
                  {"colour", "red"}}));
  struct stat facts{};
  REQUIRE((stat(path.c_str(), &facts) == 0 && (facts.st_mode & 0777) == 0600));
  MPI_Info used = MPI_INFO_NULL;
  OK(MPI_File_get_info(file, &used));
  const auto hint = [&](const char* key) {
    char value[64] = "none";
    int length = sizeof value;
    int is_set = 0;
    MPI_Info_get_string(used, key, &length, value, &is_set);
    return std::string(value);
  };
  REQUIRE(
      (hint("cb_buffer_size") == "4096" && hint("filename") == path && hint("colour") == "none"));
  REQUIRE(std::stoi(hint("cb_nodes")) >= 1);
  MPI_Info_free(&used);
  REQUIRE(MPI_File_f2c(MPI_File_c2f(file)) == file);
  OK(MPI_File_close(&file));
  REQUIRE(!exists(path));
}

FILE_TEST("a file that cannot be opened gives all ranks the class, the path and the reason") {
  const int code = try_to_open(folder + "/missing/data", create_for_update);
  FAILS_WITH(code, MPI_ERR_NO_SUCH_FILE);
  REQUIRE((mentions(code, folder + "/missing/data") && mentions(code, "No such file")));
  REQUIRE(file == MPI_FILE_NULL);
  FAILS_WITH(MPI_File_delete(path.c_str(), MPI_INFO_NULL), MPI_ERR_NO_SUCH_FILE);
  FAILS_WITH(try_to_open(folder, MPI_MODE_RDONLY), MPI_ERR_BAD_FILE);
  FAILS_WITH(try_to_open(path, rank == 0 ? MPI_MODE_CREATE : create_for_update), MPI_ERR_AMODE);
  open(create_for_update | MPI_MODE_EXCL);
  OK(MPI_File_close(&file));
  FAILS_WITH(try_to_open(path, create_for_update | MPI_MODE_EXCL), MPI_ERR_FILE_EXISTS);
  FAILS_WITH(try_to_open(rank == size - 1 ? path + "x" : path, MPI_MODE_RDWR),
             MPI_ERR_NO_SUCH_FILE);
  if (size > 1) {
    FAILS_WITH(try_to_open(path, rank == 0 ? MPI_MODE_RDWR : MPI_MODE_RDONLY), MPI_ERR_NOT_SAME);
  }
}

FILE_TEST("a denied permission is MPI_ERR_ACCESS") {
  store(pattern(1, 0));
  REQUIRE(chmod(path.c_str(), 0) == 0);
  // The superuser is denied nothing, so this thread stands in for another user.
  const int user = setfsuid(geteuid() == 0 ? 65534 : geteuid());
  const int code =
      MPI_File_open(MPI_COMM_SELF, path.c_str(), MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
  setfsuid(user);
  FAILS_WITH(code, MPI_ERR_ACCESS);
  REQUIRE(mentions(code, path + ": Permission denied"));
}

FILE_TEST("a full disk fails every rank's write") {
  OK(try_to_open("/dev/full", MPI_MODE_WRONLY, {{"cb_buffer_size", "64"}, {"cb_nodes", "1"}}));
  view_in_turns(MPI_INT, sizeof(int));
  const std::vector<int> values = counting(100);
  const int code = MPI_File_write_all(file, values.data(), 100, MPI_INT, &status);
  FAILS_WITH(code, MPI_ERR_NO_SPACE);
  REQUIRE((mentions(code, "/dev/full: No space left") && count_in(status) == 0));
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_File_iwrite(file, values.data(), 100, MPI_INT, &request));
  FAILS_WITH(MPI_Wait(&request, &status), MPI_ERR_NO_SPACE);
}

FILE_TEST("a write that only one aggregator cannot finish fails on all ranks") {
  open(create_for_update, {{"cb_buffer_size", "512"}, {"cb_nodes", std::to_string(size)}});
  view_in_turns(MPI_INT, sizeof(int));
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{5000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  if (rank == size - 1) setrlimit(RLIMIT_FSIZE, &small);
  const int code = MPI_File_write_all(file, counting(4000).data(), 4000, MPI_INT, &status);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  FAILS_WITH(code, MPI_ERR_NO_SPACE);
}

FILE_TEST("one rank's bad argument fails a collective access on all ranks") {
  open(MPI_MODE_CREATE | MPI_MODE_WRONLY);
  view(MPI_INT, MPI_INT);
  int value = 0;
  FAILS_WITH(MPI_File_write_at_all(file, rank, &value, rank == 0 ? -1 : 1, MPI_INT, &status),
             MPI_ERR_COUNT);
  REQUIRE(stored().empty());
  FAILS_WITH(MPI_File_write_at(file, -1, &value, 1, MPI_INT, &status), MPI_ERR_ARG);
  FAILS_WITH(MPI_File_write(file, &value, 1, MPI_SHORT, &status), MPI_ERR_TYPE);
  FAILS_WITH(MPI_File_read(file, &value, 1, MPI_INT, &status), MPI_ERR_ACCESS);
  OK(MPI_File_close(&file));
  open(MPI_MODE_RDONLY);
  FAILS_WITH(MPI_File_write_all(file, &value, 1, MPI_INT, &status), MPI_ERR_READ_ONLY);
}

FILE_TEST("files inherit the error handler of MPI_FILE_NULL") {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  OK(MPI_File_get_errhandler(MPI_FILE_NULL, &handler));
  REQUIRE(handler == MPI_ERRORS_RETURN);
  OK(MPI_File_create_errhandler(record_error, &handler));
  OK(MPI_File_set_errhandler(MPI_FILE_NULL, handler));
  OK(MPI_Errhandler_free(&handler));
  FAILS_WITH(try_to_open(path, MPI_MODE_RDONLY), MPI_ERR_NO_SUCH_FILE);
  FAILS_WITH(MPI_File_sync(MPI_FILE_NULL), MPI_ERR_FILE);
  open();
  OK(MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN));
  OK(MPI_File_call_errhandler(file, MPI_ERR_QUOTA));
  REQUIRE(raised.size() == 3);
  REQUIRE((raised[0].file == MPI_FILE_NULL && class_of(raised[0].code) == MPI_ERR_NO_SUCH_FILE));
  REQUIRE((raised[2].file == file && raised[2].code == MPI_ERR_QUOTA));
}

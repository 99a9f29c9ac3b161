#include <algorithm>
#include <string>

#include "tests/mpi/harness.hpp"

MPI_TEST("each wrong argument gives its error class") {
  int value = 0;
  const auto world = MPI_COMM_WORLD;  // NOLINT(misc-misplaced-const): a pointer in some ABIs
  CHECK(MPI_Send(&value, 1, MPI_INT, size, 0, world) == MPI_ERR_RANK);
  CHECK(MPI_Send(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, world) == MPI_ERR_RANK);
  CHECK(MPI_Send(&value, 1, MPI_INT, 0, MPI_ANY_TAG, world) == MPI_ERR_TAG);
  CHECK(MPI_Send(&value, -1, MPI_INT, 0, 0, world) == MPI_ERR_COUNT);
  CHECK(MPI_Send_c(&value, INT64_MAX, MPI_INT, 0, 0, world) == MPI_ERR_COUNT);
  CHECK(MPI_Send(nullptr, 1, MPI_INT, 0, 0, world) == MPI_ERR_BUFFER);
  CHECK(MPI_Send(MPI_IN_PLACE, 1, MPI_INT, 0, 0, world) == MPI_ERR_BUFFER);
  CHECK(MPI_Send(&value, 1, MPI_DATATYPE_NULL, 0, 0, world) == MPI_ERR_TYPE);
  CHECK(MPI_Send(nullptr, 0, MPI_DATATYPE_NULL, MPI_PROC_NULL, 0, world) == MPI_SUCCESS);
  CHECK(MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_COMM_NULL) == MPI_ERR_COMM);
  CHECK(MPI_Recv(&value, 1, MPI_INT, -77, 0, world, MPI_STATUS_IGNORE) == MPI_ERR_RANK);
  CHECK(MPI_Probe(0, -77, world, MPI_STATUS_IGNORE) == MPI_ERR_TAG);
  CHECK(MPI_Irecv(&value, 1, MPI_INT, 0, 0, world, nullptr) == MPI_ERR_ARG);
  CHECK(MPI_Comm_rank(world, nullptr) == MPI_ERR_ARG);
  CHECK(MPI_Wait(nullptr, MPI_STATUS_IGNORE) == MPI_ERR_ARG);
  CHECK(MPI_Bcast(&value, 1, MPI_INT, size, world) == MPI_ERR_ROOT);
  CHECK(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_FLOAT, MPI_BAND, world) == MPI_ERR_OP);
  CHECK(MPI_Init(nullptr, nullptr) == MPI_ERR_OTHER);
}

MPI_TEST("freed and made-up handles are errors") {
  int value = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Recv_init(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request));
  MPI_Request stale = request;
  OK(MPI_Request_free(&request));
  CHECK(MPI_Start(&stale) == MPI_ERR_REQUEST);
  CHECK(MPI_Wait(&stale, MPI_STATUS_IGNORE) == MPI_ERR_REQUEST);
  CHECK(MPI_Request_free(&request) == MPI_ERR_REQUEST);
  CHECK(MPI_Barrier((MPI_Comm)0x12345) == MPI_ERR_COMM);
  CHECK(MPI_Barrier((MPI_Comm)MPI_INT) == MPI_ERR_COMM);
  CHECK(MPI_Send(&value, 1, (MPI_Datatype)0x12345, 0, 0, MPI_COMM_SELF) == MPI_ERR_TYPE);
  MPI_Message message = MPI_MESSAGE_NULL;
  CHECK(MPI_Mrecv(&value, 1, MPI_INT, &message, MPI_STATUS_IGNORE) == MPI_ERR_REQUEST);
}

MPI_TEST("a message that is too long is an error and stays inside the buffer") {
  for (const int length : {16, 100'000, 8 << 20}) {
    const Bytes out(length, 1);
    Bytes in(length, 0);
    const int room = length / 4;
    MPI_Request sends[3];
    MPI_Request receives[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status statuses[2];
    int index = 0;
    for (MPI_Request& send : sends) {
      OK(MPI_Isend(out.data(), length, MPI_BYTE, next, 4, MPI_COMM_WORLD, &send));
    }
    CHECK(MPI_Recv(in.data(), room, MPI_BYTE, previous, 4, MPI_COMM_WORLD, statuses) ==
          MPI_ERR_TRUNCATE);
    CHECK(statuses[0].MPI_SOURCE == previous);
    OK(MPI_Irecv(in.data(), room, MPI_BYTE, previous, 4, MPI_COMM_WORLD, &receives[1]));
    CHECK(MPI_Waitany(2, receives, &index, statuses) == MPI_ERR_TRUNCATE);
    CHECK(index == 1);
    OK(MPI_Irecv(in.data(), room, MPI_BYTE, previous, 4, MPI_COMM_WORLD, &receives[1]));
    CHECK(MPI_Waitall(2, receives, statuses) == MPI_ERR_IN_STATUS);
    CHECK(statuses[0].MPI_ERROR == MPI_SUCCESS);
    CHECK(statuses[1].MPI_ERROR == MPI_ERR_TRUNCATE);
    OK(MPI_Waitall(3, sends, MPI_STATUSES_IGNORE));
    CHECK(std::find(in.begin() + room, in.end(), 1) == in.end());
  }
}

MPI_TEST("an error string names the call and the value") {
  const int code = MPI_Send(nullptr, 0, MPI_INT, 4, 0, MPI_COMM_SELF);
  char string[MPI_MAX_ERROR_STRING];
  int length = 0;
  OK(MPI_Error_string(code, string, &length));
  CHECK(std::string(string, length) ==
        "MPI_ERR_RANK: invalid rank; last seen in MPI_Send: destination 4 is outside MPI_COMM_SELF "
        "(ranks 0-0)");
}

MPI_TEST("a user's handler gets its communicator and the code, also after it was freed") {
  static MPI_Comm seen_comm;
  static int seen_code;
  struct Handler {
    static void record(MPI_Comm* comm, int* code, ...) {
      seen_comm = *comm;
      seen_code = *code;
    }
  };
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  OK(MPI_Comm_create_errhandler(Handler::record, &handler));
  OK(MPI_Comm_set_errhandler(MPI_COMM_SELF, handler));
  OK(MPI_Errhandler_free(&handler));
  CHECK(MPI_Barrier(MPI_COMM_NULL) == MPI_ERR_COMM);
  CHECK(seen_comm == MPI_COMM_SELF);
  CHECK(seen_code == MPI_ERR_COMM);
  OK(MPI_Comm_call_errhandler(MPI_COMM_SELF, MPI_ERR_IO));
  CHECK(seen_code == MPI_ERR_IO);
  OK(MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN));
  OK(MPI_Comm_get_errhandler(MPI_COMM_SELF, &handler));
  CHECK(handler == MPI_ERRORS_RETURN);
}

MPI_TEST("the library names itself and the standard") {
  char version[MPI_MAX_LIBRARY_VERSION_STRING];
  int major = 0;
  int minor = 0;
  OK(MPI_Get_library_version(version, &major));
  CHECK(std::string(version, major).starts_with("Tagline"));
  OK(MPI_Get_version(&major, &minor));
  CHECK(major == (std::string(tagline::abi::name) == "openmpi" ? 3 : 5));
  OK(MPI_Abi_get_version(&major, &minor));
  CHECK(major == (std::string(tagline::abi::name) == "standard" ? 1 : -1));
}

MPI_TEST("a freed request's handle never names a later request") {
  int value = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Recv_init(&value, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &request));
  MPI_Request stale = request;
  int reuses = 0;
  for (int i = 0; i < 100'000; ++i) {
    MPI_Request_free(&request);
    MPI_Recv_init(&value, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &request);
    reuses += request == stale ? 1 : 0;
  }
  CHECK(reuses == 0);
  CHECK(MPI_Wait(&stale, MPI_STATUS_IGNORE) == MPI_ERR_REQUEST);
  OK(MPI_Request_free(&request));
}

MPI_TEST("handles stay apart while their table grows") {
  std::vector<MPI_Info> kept;
  std::vector<MPI_Info> freed;
  for (int i = 0; i < 3000; ++i) {
    MPI_Info info = MPI_INFO_NULL;
    MPI_Info_create(&info);
    (i % 3 == 0 ? kept : freed).push_back(info);
    i % 3 == 0 ? MPI_Info_set(info, std::to_string(i / 3).c_str(), "kept") : MPI_Info_free(&info);
  }
  int count = 0;
  CHECK(std::ranges::none_of(
      freed, [&](MPI_Info info) { return MPI_Info_get_nkeys(info, &count) == MPI_SUCCESS; }));
  for (std::size_t i = 0; i < kept.size(); ++i) {
    OK(MPI_Info_delete(kept[i], std::to_string(i).c_str()));
    OK(MPI_Info_free(&kept[i]));
  }
}

MPI_TEST("where one of several requests fails, the handler gets that request's code") {
  static std::vector<int> codes;
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  struct Handler {
    static void record(MPI_Comm* /*comm*/, int* code, ...) { codes.push_back(*code); }
  };
  OK(MPI_Comm_create_errhandler(Handler::record, &handler));
  MPI_Comm comm = MPI_COMM_NULL;
  OK(MPI_Comm_dup(MPI_COMM_SELF, &comm));
  OK(MPI_Comm_set_errhandler(comm, handler));
  int values[3] = {};
  int places[2] = {};
  int done = 0;
  for (const bool waits_for_all : {true, false}) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    OK(MPI_Irecv(values, 1, MPI_INT, 0, 0, comm, &requests[0]));
    OK(MPI_Isend(values + 1, 2, MPI_INT, 0, 0, comm, &requests[1]));
    codes.clear();
    CHECK((waits_for_all
               ? MPI_Waitall(2, requests, statuses)
               : MPI_Waitsome(1, requests, &done, places, statuses)) == MPI_ERR_IN_STATUS);
    CHECK(codes == std::vector{MPI_ERR_TRUNCATE});
    CHECK(statuses[0].MPI_ERROR == MPI_ERR_TRUNCATE);
    OK(MPI_Wait(&requests[1], MPI_STATUS_IGNORE));
  }
  OK(MPI_Comm_free(&comm));
  OK(MPI_Errhandler_free(&handler));
}

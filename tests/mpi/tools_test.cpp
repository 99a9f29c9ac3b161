// The tool information interface, MPI_T.
#include <unistd.h>

#include <array>
#include <string>

#include "tests/mpi/tools.hpp"

namespace {

MPI_T_cvar_handle control(const char* name) {
  int index = -1;
  int count = 0;
  MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
  MPI_T_cvar_get_index(name, &index);
  MPI_T_cvar_handle_alloc(index, nullptr, &handle, &count);
  return handle;
}

// What a tool does before main, and so before MPI_Init.
struct EarlyTool {
  EarlyTool() {
    int count = 0;
    uninitialized = MPI_T_cvar_get_num(&count);
    MPI_T_init_thread(MPI_THREAD_SINGLE, &count);
    const MPI_Count spin = 0;
    const MPI_Count negative = -1;
    const int no_such_item = 3;
    valid_write = MPI_T_cvar_write(control("TAGLINE_SPIN_MICROSECONDS"), &spin);
    negative_write = MPI_T_cvar_write(control("TAGLINE_SPIN_MICROSECONDS"), &negative);
    unknown_choice = MPI_T_cvar_write(control("TAGLINE_CROWDED"), &no_such_item);
    MPI_T_finalize();
  }
  int uninitialized;
  int valid_write;
  int negative_write;
  int unknown_choice;
};
const EarlyTool early;

void send_to_self(int length) {
  const Bytes sent = pattern(length, 1);
  Bytes received(length);
  OK(MPI_Sendrecv(sent.data(), length, MPI_BYTE, 0, 0, received.data(), length, MPI_BYTE, 0, 0,
                  MPI_COMM_SELF, MPI_STATUS_IGNORE));
}

int fail_a_call() { return MPI_Send(nullptr, 0, MPI_INT, 7, 0, MPI_COMM_SELF); }

struct Witness {
  int events = 0;
  MPI_Count dropped = 0;
  int frees = 0;
  int error_class = 0;
  std::array<int, 2> elements{};
  MPI_Count time = 0;
  bool fails_too = false;
};

void on_event(MPI_T_event_instance instance, MPI_T_event_registration, MPI_T_cb_safety,
              void* data) {
  auto& witness = *static_cast<Witness*>(data);
  ++witness.events;
  MPI_T_event_read(instance, 1, &witness.error_class);
  MPI_T_event_copy(instance, witness.elements.data());
  MPI_T_event_get_timestamp(instance, &witness.time);
  if (witness.fails_too) fail_a_call();
}

void on_drop(MPI_Count count, MPI_T_event_registration, int, MPI_T_cb_safety, void* data) {
  static_cast<Witness*>(data)->dropped += count;
}

void on_free(MPI_T_event_registration, MPI_T_cb_safety, void* data) {
  ++static_cast<Witness*>(data)->frees;
}

MPI_T_event_registration watch_errors(Witness& witness) {
  int index = -1;
  MPI_T_event_registration registration = nullptr;
  OK(MPI_T_event_get_index("error_raised", &index));
  OK(MPI_T_event_handle_alloc(index, nullptr, MPI_INFO_NULL, &registration));
  OK(MPI_T_event_register_callback(registration, MPI_T_CB_REQUIRE_THREAD_SAFE, MPI_INFO_NULL,
                                   &witness, on_event));
  OK(MPI_T_event_set_dropped_handler(registration, on_drop));
  return registration;
}

}  // namespace

MPI_TEST("MPI_T counts its initializations, and its codes have strings") {
  int number = 0;
  CHECK(early.uninitialized == MPI_T_ERR_NOT_INITIALIZED);
  OK(MPI_T_init_thread(MPI_THREAD_MULTIPLE, &number));
  CHECK(number == MPI_THREAD_MULTIPLE);
  OK(MPI_T_init_thread(MPI_THREAD_MULTIPLE, &number));
  OK(MPI_T_finalize());
  OK(MPI_T_cvar_get_num(&number));
  OK(MPI_T_finalize());
  CHECK(MPI_T_finalize() == MPI_T_ERR_NOT_INITIALIZED);

  char words[MPI_MAX_ERROR_STRING];
  OK(MPI_Error_string(MPI_T_ERR_INVALID_NAME, words, &number));
  CHECK(std::string(words).starts_with("MPI_T_ERR_INVALID_NAME"));
  OK(MPI_Error_class(MPI_T_ERR_INVALID_NAME, &number));
  CHECK(number == MPI_T_ERR_INVALID_NAME);
}

TOOLS_TEST("a setting can be written before MPI_Init, and only read after it") {
  CHECK(early.valid_write == MPI_SUCCESS);
  CHECK(early.negative_write == MPI_T_ERR_INVALID);
  CHECK(early.unknown_choice == MPI_T_ERR_INVALID);

  MPI_T_cvar_handle spin = control("TAGLINE_SPIN_MICROSECONDS");
  MPI_Count value = 5;
  CHECK(MPI_T_cvar_write(spin, &value) == MPI_T_ERR_CVAR_SET_NEVER);
  OK(MPI_T_cvar_read(spin, &value));
  CHECK(value == 0);

  int shares_memory = -1;
  OK(MPI_T_cvar_read(control("TAGLINE_SHM"), &shares_memory));
  CHECK(shares_memory == (std::getenv("TAGLINE_SHM") ? 0 : 1));

  MPI_T_cvar_handle freed = spin;
  OK(MPI_T_cvar_handle_free(&spin));
  CHECK(spin == MPI_T_CVAR_HANDLE_NULL);
  CHECK(MPI_T_cvar_read(freed, &value) == MPI_T_ERR_INVALID_HANDLE);
}

TOOLS_TEST("a choice is an enumeration, and a string is cut to its room") {
  int index = -1;
  CHECK(MPI_T_cvar_get_index("TAGLINE_NOTHING", &index) == MPI_T_ERR_INVALID_NAME);
  OK(MPI_T_cvar_get_index("TAGLINE_CROWDED", &index));
  char name[8] = "";
  int length = sizeof name;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_T_enum choices = MPI_T_ENUM_NULL;
  OK(MPI_T_cvar_get_info(index, name, &length, nullptr, &type, &choices, nullptr, nullptr, nullptr,
                         nullptr));
  CHECK(std::string(name) == "TAGLINE");
  CHECK(length == sizeof "TAGLINE_CROWDED");
  CHECK(type == MPI_INT);

  int number = 0;
  OK(MPI_T_enum_get_info(choices, &number, nullptr, nullptr));
  CHECK(number == 3);
  length = sizeof name;
  OK(MPI_T_enum_get_item(choices, 2, &number, name, &length));
  CHECK(std::string(name) == "off");
  CHECK(MPI_T_enum_get_item(choices, 3, &number, name, &length) == MPI_T_ERR_INVALID_INDEX);
}

TOOLS_TEST("every variable is in exactly one category") {
  int categories = 0;
  int controls = 0;
  int pvars = 0;
  OK(MPI_T_category_get_num(&categories));
  OK(MPI_T_cvar_get_num(&controls));
  OK(MPI_T_pvar_get_num(&pvars));
  std::vector<int> seen(controls + pvars);
  for (int category = 0; category < categories; ++category) {
    int own_controls = 0;
    int own_pvars = 0;
    int inner = 0;
    OK(MPI_T_category_get_info(category, nullptr, nullptr, nullptr, nullptr, &own_controls,
                               &own_pvars, &inner));
    CHECK(inner == (category == 0 ? categories - 1 : 0));
    std::vector<int> members(own_controls);
    OK(MPI_T_category_get_cvars(category, own_controls, members.data()));
    for (const int member : members) ++seen.at(member);
    members.resize(own_pvars);
    OK(MPI_T_category_get_pvars(category, own_pvars, members.data()));
    for (const int member : members) ++seen.at(controls + member);
  }
  CHECK(seen == std::vector<int>(seen.size(), 1));
  CHECK(MPI_T_category_get_cvars(categories, 0, nullptr) == MPI_T_ERR_INVALID_INDEX);
}

TOOLS_TEST("a counter runs only while it is started, and apart from other handles") {
  const auto sent = pvar_handle("bytes_sent", MPI_T_PVAR_CLASS_AGGREGATE);
  const auto also_sent = pvar_handle("bytes_sent", MPI_T_PVAR_CLASS_AGGREGATE);
  const auto messages = pvar_handle("messages_received", MPI_T_PVAR_CLASS_COUNTER);
  const auto received = pvar_handle("bytes_received", MPI_T_PVAR_CLASS_AGGREGATE);
  send_to_self(5);
  CHECK(read(sent) == 0);

  OK(MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES));
  send_to_self(100);
  OK(MPI_T_pvar_stop(session, also_sent));
  send_to_self(1000000);
  CHECK(read(also_sent) == 100);
  CHECK(read(received) == 1000100);
  CHECK(read(messages) == 2);

  unsigned long long value = 0;
  OK(MPI_T_pvar_readreset(session, sent, &value));
  CHECK(value == 1000100);
  OK(MPI_T_pvar_write(session, messages, &value));
  send_to_self(3);
  CHECK(read(sent) == 3);
  CHECK(read(messages) == 1000101);

  MPI_T_pvar_session freed = session;
  OK(MPI_T_pvar_session_free(&session));
  CHECK(MPI_T_pvar_read(freed, sent, &value) == MPI_T_ERR_INVALID_SESSION);
}

TOOLS_TEST("a level shows the present state, and cannot be stopped or reset") {
  const auto posted = pvar_handle("posted_receives", MPI_T_PVAR_CLASS_LEVEL);
  const auto before = read(posted);
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Irecv(nullptr, 0, MPI_INT, 0, 1, MPI_COMM_SELF, &request));
  OK(MPI_T_pvar_reset(session, MPI_T_PVAR_ALL_HANDLES));
  CHECK(read(posted) == before + 1);
  CHECK(MPI_T_pvar_stop(session, posted) == MPI_T_ERR_PVAR_NO_STARTSTOP);
  CHECK(MPI_T_pvar_reset(session, posted) == MPI_T_ERR_PVAR_NO_WRITE);
  OK(MPI_Cancel(&request));
  OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  CHECK(read(posted) == before);
}

// Rank 0 answers late, and again, until rank 1 has had to sleep for an answer.
TOOLS_TEST("the time asleep is measured") {
  if (size < 2 || rank > 1) return;
  const auto asleep = pvar_handle("time_asleep", MPI_T_PVAR_CLASS_TIMER);
  OK(MPI_T_pvar_start(session, asleep));
  double seconds = 0;
  for (int round = 0; round < 1000 && seconds == 0; ++round) {
    if (rank == 0) {
      usleep(10000);
      OK(MPI_Send(nullptr, 0, MPI_INT, 1, 0, MPI_COMM_WORLD));
      OK(MPI_Recv(&seconds, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    } else {
      OK(MPI_Recv(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
      seconds = read<double>(asleep);
      OK(MPI_Send(&seconds, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD));
    }
  }
  CHECK(seconds > 0);
}

TOOLS_TEST("a failed call raises an event until the registration is freed") {
  Witness witness;
  const auto registration = watch_errors(witness);
  MPI_Count before = 0;
  MPI_Count after = 0;
  OK(MPI_T_source_get_timestamp(0, &before));
  const int code = fail_a_call();
  OK(MPI_T_source_get_timestamp(0, &after));
  CHECK(witness.error_class == MPI_ERR_RANK);
  CHECK(witness.elements == std::array{code, MPI_ERR_RANK});
  CHECK((before <= witness.time && witness.time <= after));

  OK(MPI_T_event_handle_free(registration, &witness, on_free));
  fail_a_call();
  CHECK(witness.events == 1);
  CHECK(witness.frees == 1);
  CHECK(MPI_T_event_handle_free(registration, &witness, on_free) == MPI_T_ERR_INVALID_HANDLE);
}

TOOLS_TEST("an event inside its own callback is reported as dropped") {
  Witness witness{.fails_too = true};
  watch_errors(witness);
  fail_a_call();
  fail_a_call();
  CHECK(witness.events == 2);
  CHECK(witness.dropped == 1);
}

// Puts whose data takes a channel, into a window that its owner watches meanwhile.
#include "tests/mpi/channel_harness.hpp"
#include "tests/mpi/windows.hpp"

// The unified memory model lets a program poll for a change (MPI 5.0, 12.7).
CHANNEL_TEST("a window never holds anything but its old bytes and those of a put") {
  const int length = GENERATE(as<int>{}, 9000, 200'000, long_length);
  const Kind kind = GENERATE(Kind::created, Kind::dynamic);
  TestWindow<unsigned char> window(kind, length);
  const volatile unsigned char* const watched = window.data;
  OK(MPI_Win_lock_all(0, window.win));
  for (unsigned char value = 1; value <= 10; ++value) {
    const std::vector<unsigned char> out(length, value);
    const auto before = read(via_channel);
    OK(MPI_Put(out.data(), length, MPI_BYTE, next, window.at(next, 0), length, MPI_BYTE,
               window.win));
    int strays = 0;
    while (watched[length - 1] != value) {
      OK(MPI_Win_sync(window.win));
      for (int i = 0; i < rts_length; ++i) {
        const unsigned char seen = watched[i];
        if (seen != value - 1 && seen != value) ++strays;
      }
    }
    OK(MPI_Win_flush(next, window.win));
    CHECK((read(via_channel) > before) == has_channels);
    CHECK(strays == 0);
    CHECK((window.settled() == out));
  }
  OK(MPI_Win_unlock_all(window.win));
  OK(MPI_Win_free(&window.win));
}

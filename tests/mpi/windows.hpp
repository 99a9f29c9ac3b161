// Windows of each kind, for the tests of one-sided communication.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "tests/mpi/harness.hpp"

// In a `paired` window, ranks 0 and 1 share memory, 2 and 3 do, and so on: it mixes both paths.
enum class Kind : std::uint8_t { created, allocated, paired, shared, dynamic };

inline std::vector<Kind> window_kinds() {
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  int comparison = MPI_UNEQUAL;
  MPI_Comm_compare(host, MPI_COMM_WORLD, &comparison);
  MPI_Comm_free(&host);
  if (comparison != MPI_CONGRUENT) return {Kind::created, Kind::allocated, Kind::dynamic};
  return {Kind::created, Kind::allocated, Kind::paired, Kind::shared, Kind::dynamic};
}

inline MPI_Info info_with(const char* key, const char* value) {
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  MPI_Info_set(info, key, value);
  return info;
}

// `count` zeros of type T on every rank of the world. Its errors are returned.
template <class T>
class TestWindow {
 public:
  TestWindow(Kind kind, int count) : memory_(count), is_dynamic_(kind == Kind::dynamic) {
    const auto bytes = static_cast<MPI_Aint>(count * sizeof(T));
    MPI_Info info = info_with("tagline_ranks_per_region", kind == Kind::paired ? "2" : "0");
    if (const char* granularity = std::getenv("TEST_GRANULARITY"))
      MPI_Info_set(info, "mpi_accumulate_granularity", granularity);
    data = memory_.data();
    if (kind == Kind::created) {
      OK(MPI_Win_create(data, bytes, sizeof(T), info, MPI_COMM_WORLD, &win));
    } else if (is_dynamic_) {
      OK(MPI_Win_create_dynamic(info, MPI_COMM_WORLD, &win));
      OK(MPI_Win_attach(win, data, bytes));
    } else {
      const auto allocate = kind == Kind::shared ? MPI_Win_allocate_shared : MPI_Win_allocate;
      OK(allocate(bytes, sizeof(T), info, MPI_COMM_WORLD, &data, &win));
      std::fill_n(data, count, T{});
    }
    MPI_Info_free(&info);
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    addresses_.resize(size);
    const auto address = reinterpret_cast<MPI_Aint>(data);
    MPI_Allgather(&address, 1, MPI_AINT, addresses_.data(), 1, MPI_AINT, MPI_COMM_WORLD);
  }

  // The displacement of an element.
  MPI_Aint at(int rank, MPI_Aint index) const {
    return is_dynamic_ ? addresses_[rank] + index * MPI_Aint{sizeof(T)} : index;
  }

  // This rank's elements, once every rank has ended its passive-target epochs.
  std::vector<T> settled() const {
    MPI_Barrier(MPI_COMM_WORLD);
    OK(MPI_Win_sync(win));
    std::vector<T> values(data, data + memory_.size());
    MPI_Barrier(MPI_COMM_WORLD);
    return values;
  }

  MPI_Win win = MPI_WIN_NULL;
  T* data = nullptr;

 private:
  std::vector<T> memory_;
  std::vector<MPI_Aint> addresses_;
  bool is_dynamic_;
};

// A failed test skips MPI_Win_free, which would wait for the other ranks.
template <class T, class Test>
void on_each_window(int count, const Test& test) {
  for (const Kind kind : window_kinds()) {
    INFO("kind of window " << static_cast<int>(kind));
    TestWindow<T> window(kind, count);
    test(window);
    OK(MPI_Win_free(&window.win));
  }
}

inline MPI_Datatype committed(MPI_Datatype type) {
  MPI_Type_commit(&type);
  return type;
}

inline MPI_Datatype every_nth(int count, int stride, MPI_Datatype element) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_vector(count, 1, stride, element, &type);
  return committed(type);
}

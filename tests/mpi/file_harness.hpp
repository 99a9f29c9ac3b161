// What the tests of files share.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <initializer_list>
#include <string>

#include "tests/mpi/harness.hpp"

inline constexpr int create_for_update = MPI_MODE_CREATE | MPI_MODE_RDWR;

inline int class_of(int code) {
  int error_class = -1;
  MPI_Error_class(code, &error_class);
  return error_class;
}

#define FAILS_WITH(call, error_class) REQUIRE(class_of(call) == (error_class))

// Gives each test a folder, in which it must leave nothing but `path`.
struct Folder : Ranks {
  using Hints = std::initializer_list<std::pair<const char*, std::string>>;

  Folder() {
    if (rank == 0) REQUIRE(mkdtemp(folder.data()));
    MPI_Bcast(folder.data(), static_cast<int>(folder.size()), MPI_CHAR, 0, MPI_COMM_WORLD);
    path = folder + "/data";
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    // After a failure the other ranks are elsewhere.
    if (std::uncaught_exceptions() > 0) return;
    if (file != MPI_FILE_NULL) CHECK(MPI_File_close(&file) == MPI_SUCCESS);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank != 0) return;
    unlink(path.c_str());
    CHECK(rmdir(folder.c_str()) == 0);
  }

  int try_to_open(const std::string& name, int amode, Hints hints = {}) {
    MPI_Info info = MPI_INFO_NULL;
    MPI_Info_create(&info);
    for (const auto& [key, value] : hints) MPI_Info_set(info, key, value.c_str());
    const int code = MPI_File_open(MPI_COMM_WORLD, name.c_str(), amode, info, &file);
    MPI_Info_free(&info);
    return code;
  }
  void open(int amode = create_for_update, Hints hints = {}) {
    OK(try_to_open(path, amode, hints));
  }

  void view(MPI_Datatype etype, MPI_Datatype filetype, MPI_Offset displacement = 0,
            const char* representation = "native") const {
    OK(MPI_File_set_view(file, displacement, etype, filetype, representation, MPI_INFO_NULL));
  }
  // Deals the file's elements to the ranks in turn.
  void view_in_turns(MPI_Datatype element, int bytes) const {
    MPI_Datatype spread = MPI_DATATYPE_NULL;
    MPI_Type_create_resized(element, 0, MPI_Aint{bytes} * size, &spread);
    MPI_Type_commit(&spread);
    view(element, spread, MPI_Offset{bytes} * rank);
    MPI_Type_free(&spread);
  }

  // These two are collective, and go around MPI-IO.
  template <class T>
  void store(const std::vector<T>& values) const {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
      const int out = ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
      const auto bytes = static_cast<ssize_t>(values.size() * sizeof(T));
      REQUIRE(write(out, values.data(), bytes) == bytes);
      close(out);
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
  template <class T = unsigned char>
  std::vector<T> stored() const {
    MPI_Barrier(MPI_COMM_WORLD);
    const int in = ::open(path.c_str(), O_RDONLY);
    const off_t bytes = lseek(in, 0, SEEK_END);
    REQUIRE(bytes % static_cast<off_t>(sizeof(T)) == 0);
    std::vector<T> values(bytes / sizeof(T));
    REQUIRE(pread(in, values.data(), bytes, 0) == bytes);
    close(in);
    MPI_Barrier(MPI_COMM_WORLD);
    return values;
  }

  std::string folder = "/tmp/tagline-files-XXXXXX";
  std::string path;
  MPI_File file = MPI_FILE_NULL;
  MPI_Status status{};
};

#define FILE_TEST(name) TEST_CASE_METHOD(Folder, name)

// Fortran's arguments as the C functions take them. The classes are made as temporaries in the
// call of a C function, and their destructors hand its results back.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "libmpi/fortran/sentinels.hpp"
#include "libmpi/support/handle_numbers.hpp"

namespace tagline::fortran {

// A callback, whose type follows from the routine that takes it.
using Procedure = void();

// In mpi_f08 `ierror` is optional, and null if it is absent.
inline void set_ierror(int* ierror, int code) {
  if (ierror) *ierror = code;
}

template <class Handle>
class HandleResult {
 public:
  HandleResult(int* number, Handle initial) : number_(number), handle_(initial) {}
  explicit HandleResult(int* number) : HandleResult(number, handle_with_number<Handle>(*number)) {}
  HandleResult(const HandleResult&) = delete;
  HandleResult& operator=(const HandleResult&) = delete;
  ~HandleResult() { *number_ = number_of_handle(handle_); }

  Handle* get() { return &handle_; }

 private:
  int* number_;
  Handle handle_;
};

enum class Intent : std::uint8_t { in, out, inout };

// A negative length is left for the C function to refuse.
template <class Handle>
class HandleArray {
 public:
  HandleArray(int* numbers, MPI_Count length, Intent intent);
  HandleArray(const HandleArray&) = delete;
  HandleArray& operator=(const HandleArray&) = delete;
  ~HandleArray();

  Handle* get() { return handles_; }

 private:
  static constexpr std::size_t room = 128;

  int* numbers_;
  std::size_t length_;
  Intent intent_;
  Handle* handles_ = few_;
  Handle few_[room];
};

// Where a handle is its number, the array serves as it is.
template <>
class HandleArray<int> {
 public:
  HandleArray(int* numbers, MPI_Count /*length*/, Intent /*intent*/) : numbers_(numbers) {}
  int* get() { return numbers_; }

 private:
  int* numbers_;
};

// What decides how much of its arrays a collective reads. These raise no error, and give -1 for a
// communicator that the C function will refuse.
int rank_in(int comm);
int peers_of(int comm);
int indegree_of(int comm);
int outdegree_of(int comm);

// Indices count from 1 in Fortran. `count` may be MPI_UNDEFINED, and so may an index.
void count_from_one(int* indices, int count);

std::string_view without_trailing_blanks(const char* characters, std::size_t length);
std::string_view without_blanks(const char* characters, std::size_t length);
// Cuts the value, or pads it with blanks.
void assign(char* characters, std::size_t length, std::string_view value);

class CString {
 public:
  explicit CString(std::string_view value);
  CString(const CString&) = delete;
  CString& operator=(const CString&) = delete;
  ~CString();

  const char* get() const { return value_.c_str(); }

 private:
  std::string value_;
};

template <int capacity>
class StringResult {
 public:
  StringResult(char* characters, std::size_t length) : characters_(characters), length_(length) {
    value_[0] = '\0';
  }
  StringResult(const StringResult&) = delete;
  StringResult& operator=(const StringResult&) = delete;
  ~StringResult() { assign(characters_, length_, value_); }

  char* get() { return value_; }

 private:
  char* characters_;
  std::size_t length_;
  char value_[capacity];
};

// The address of a detached buffer. Only mpi_f08 has a place for it; the others pass null.
class DetachedResult {
 public:
  explicit DetachedResult(void* result) : result_(static_cast<void**>(result)) {}
  DetachedResult(const DetachedResult&) = delete;
  DetachedResult& operator=(const DetachedResult&) = delete;
  ~DetachedResult() {
    if (!result_) return;
    *result_ = address_ == MPI_BUFFER_AUTOMATIC ? sentinels.buffer_automatic.f08_address : address_;
  }

  void* get() { return &address_; }

 private:
  void** result_;
  void* address_ = nullptr;
};

// MPI-1 has default integers for addresses. The difference of two that were cut is still right.
class NarrowedResult {
 public:
  explicit NarrowedResult(int* result) : result_(result) {}
  NarrowedResult(const NarrowedResult&) = delete;
  NarrowedResult& operator=(const NarrowedResult&) = delete;
  ~NarrowedResult() { *result_ = static_cast<int>(wide_); }

  MPI_Aint* get() { return &wide_; }

 private:
  int* result_;
  MPI_Aint wide_ = 0;
};

std::vector<MPI_Aint> widened(const int* values, int length);

}  // namespace tagline::fortran

#include "libmpi/fortran/arguments.hpp"

#include <algorithm>

#include "libmpi/support/comm_arguments.hpp"
#include "runtime/base/log.hpp"
#include "runtime/comm/topology.hpp"

namespace tagline::fortran {
namespace {

int measure(int comm, std::size_t (*length_in)(const Comm&)) {
  static constexpr MpiFunction step{"a collective"};
  const Call call(step);
  const Comm* found = Handles<Comm>::find(handle_with_number<MPI_Comm>(comm));
  return found ? static_cast<int>(length_in(*found)) : -1;
}

}  // namespace

template <class Handle>
HandleArray<Handle>::HandleArray(int* numbers, MPI_Count length, Intent intent)
    : numbers_(numbers), length_(std::max<MPI_Count>(length, 0)), intent_(intent) {
  if (length_ > room) handles_ = or_die([&] { return new Handle[length_]; });
  for (std::size_t i = 0; i < length_; ++i) {
    handles_[i] = intent == Intent::out ? Handle{} : handle_with_number<Handle>(numbers[i]);
  }
}

// What the C function has left unset in an output stays as it was.
template <class Handle>
HandleArray<Handle>::~HandleArray() {
  for (std::size_t i = 0; intent_ != Intent::in && i < length_; ++i) {
    if (handles_[i] != Handle{}) numbers_[i] = number_of_handle(handles_[i]);
  }
  if (handles_ != few_) delete[] handles_;
}

#ifndef TAGLINE_MPICH_ABI
template class HandleArray<MPI_Datatype>;
template class HandleArray<MPI_Request>;
#endif

int rank_in(int comm) {
  return measure(comm, [](const Comm& c) -> std::size_t { return c.rank(); });
}

int peers_of(int comm) {
  return measure(comm, [](const Comm& c) -> std::size_t { return c.peers().size(); });
}

int indegree_of(int comm) {
  return measure(comm, [](const Comm& c) { return c.topology ? c.topology->sources().size() : 0; });
}

int outdegree_of(int comm) {
  return measure(comm,
                 [](const Comm& c) { return c.topology ? c.topology->destinations().size() : 0; });
}

void count_from_one(int* indices, int count) {
  for (int i = 0; i < count; ++i) indices[i] += indices[i] == MPI_UNDEFINED ? 0 : 1;
}

std::string_view without_trailing_blanks(const char* characters, std::size_t length) {
  const std::string_view all(characters, length);
  return all.substr(0, all.find_last_not_of(' ') + 1);
}

std::string_view without_blanks(const char* characters, std::size_t length) {
  const std::string_view rest = without_trailing_blanks(characters, length);
  return rest.empty() ? rest : rest.substr(rest.find_first_not_of(' '));
}

void assign(char* characters, std::size_t length, std::string_view value) {
  std::fill(characters + value.copy(characters, length), characters + length, ' ');
}

CString::CString(std::string_view value) : value_(or_die([&] { return std::string(value); })) {}

CString::~CString() = default;

std::vector<MPI_Aint> widened(const int* values, int length) {
  return or_die([&] { return std::vector<MPI_Aint>(values, values + std::max(length, 0)); });
}

}  // namespace tagline::fortran

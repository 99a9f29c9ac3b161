// What the property test of the collectives is made of: random cases, buffers in several layouts,
// and the six forms of a call.
#pragma once

#include <algorithm>
#include <random>

#include "tests/mpi/harness.hpp"

// A way to lay out an even number of unsigned integers. All have the same type signature.
struct Shape {
  MPI_Datatype type;
  int per_element;
  int spread;  // The distance from one integer to the next.
};

class Shapes {
 public:
  Shapes() {
    constexpr MPI_Aint integer = sizeof(unsigned);
    MPI_Datatype two_apart = MPI_DATATYPE_NULL;
    MPI_Type_vector(2, 1, 2, MPI_UNSIGNED, &two_apart);
    MPI_Type_create_resized(MPI_UNSIGNED, 0, 2 * integer, &all[1].type);
    MPI_Type_contiguous(2, MPI_UNSIGNED, &all[2].type);
    MPI_Type_create_resized(two_apart, 0, 4 * integer, &all[3].type);
    MPI_Type_free(&two_apart);
    for (int i = 1; i < 4; ++i) MPI_Type_commit(&all[i].type);
  }
  Shapes(const Shapes&) = delete;
  Shapes& operator=(const Shapes&) = delete;
  ~Shapes() {
    for (int i = 1; i < 4; ++i) MPI_Type_free(&all[i].type);
  }

  Shape all[4] = {{MPI_UNSIGNED, 1, 1}, {{}, 1, 2}, {{}, 2, 1}, {{}, 2, 2}};
};

// Blocks of integers among guards. Listed blocks lie in reverse order, with gaps between them.
class Vector {
 public:
  static constexpr int margin = 4;

  Vector(Shape layout, const std::vector<int>& lengths, bool is_listed) : shape(layout) {
    const int blocks = static_cast<int>(lengths.size());
    counts.resize(blocks);
    displacements.resize(blocks);
    int elements = 0;
    for (int i = 0; i < blocks; ++i) {
      const int block = is_listed ? blocks - 1 - i : i;
      counts[block] = lengths[block] / shape.per_element;
      displacements[block] = elements;
      elements += counts[block] + (is_listed ? 1 : 0);
    }
    memory.assign(elements * extent() + 2 * margin, 0xdeadbeef);
    checked = memory.size();
  }
  Vector(Shape layout, int length) : Vector(layout, {length}, false) {}

  unsigned* base() { return memory.data() + margin; }
  int extent() const { return shape.per_element * shape.spread; }
  template <class Value>
  void fill(int block, const Value& value) {
    unsigned* first = base() + std::ptrdiff_t{displacements[block]} * extent();
    const int length = counts[block] * shape.per_element;
    for (int i = 0; i < length; ++i, first += shape.spread) *first = value(i);
  }

  Shape shape;
  std::vector<int> counts;
  std::vector<int> displacements;
  std::vector<unsigned> memory;
  std::size_t checked;  // How much of the memory has defined contents after a call.
};

enum class Form : std::uint8_t { blocking, nonblocking, persistent };

// Calls MPI_Name, MPI_Iname or MPI_Name_init.
#define IN_FORM(form, Name, Iname, suffix, request, ...)                     \
  ((form) == Form::blocking      ? MPI_##Name##suffix(__VA_ARGS__)           \
   : (form) == Form::nonblocking ? MPI_##Iname##suffix(__VA_ARGS__, request) \
                                 : MPI_##Name##_init##suffix(__VA_ARGS__, MPI_INFO_NULL, request))

// An array that turns into the type of whichever twin it is passed to.
class Integers {
 public:
  Integers(const std::vector<int>& values, int scale = 1) {
    for (const int value : values) {
      narrow_.push_back(value * scale);
      wide_.push_back(narrow_.back());
    }
  }
  operator const int*() const { return narrow_.data(); }
  template <class Wide>
    requires(sizeof(Wide) == sizeof(std::int64_t))
  operator const Wide*() const {
    return reinterpret_cast<const Wide*>(wide_.data());
  }

 private:
  std::vector<int> narrow_;
  std::vector<std::int64_t> wide_;
};

// One random call. `side` tells the groups of an intercommunicator apart.
class Case {
 public:
  Case(MPI_Comm on, int own_side, int longest_vector, unsigned seed)
      : comm(on), side(own_side), longest(longest_vector), salt(seed), common_(seed) {
    int flag = 0;
    MPI_Comm_test_inter(comm, &flag);
    is_inter = flag != 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    peers = size;
    if (is_inter) MPI_Comm_remote_size(comm, &peers);
    own_.seed(seed * 1000 + me() + 1);
    form = static_cast<Form>(agreed(3));
    is_large = own_() % 2 == 0;
    is_in_place = !is_inter && agreed(2) == 0;
    const bool is_roots_side = !is_inter || agreed(2) == side;
    const int root_rank = agreed(is_roots_side ? size : peers);
    is_root = is_roots_side && root_rank == rank;
    is_member = !is_inter || !is_roots_side;
    root = is_member ? root_rank : is_root ? MPI_ROOT : MPI_PROC_NULL;
    root_id = is_roots_side ? id(side, root_rank) : peer(root_rank);
  }

  // The same on every rank.
  int agreed(int bound) { return static_cast<int>(common_() % bound); }
  // An even length, in the upper half of what each of `blocks` may have.
  int agreed_length(int blocks = 1) {
    const int most = longest / 2 / blocks + (longest > 0 ? 1 : 0);
    return 2 * (most - agreed(most / 2 + 1));
  }
  Shape any_shape() { return shapes.all[own_() % 4]; }

  // Numbers for the processes of both groups.
  static int id(int of_side, int of_rank) { return 2 * of_rank + of_side; }
  int me() const { return id(side, rank); }
  int peer(int of_rank) const { return id(is_inter ? 1 - side : side, of_rank); }
  // The data that one process has for another.
  auto data(int from, int to = 0) const {
    const unsigned first = (salt * 61 + from) * 2654435761U + to * 40503U;
    return [first](int i) { return first + i * 2246822519U; };
  }
  // A length of a "v" collective, which is zero for some.
  int share(int length, int from, int to = 0) const {
    return length / 2 * static_cast<int>((data(from, to)(0) >> 8) % 4) / 3 * 2;
  }

  // Makes the call, and requires that `result` then equals `expected`, guards and all.
  template <class Call>
  void check(Vector& result, const Vector& expected, Call call) {
    const std::vector<unsigned> before = result.memory;
    MPI_Request request = MPI_REQUEST_NULL;
    OK(call(&request));
    for (int run = form == Form::persistent ? 2 : 1; run > 0; --run) {
      if (form == Form::persistent) {
        std::copy(before.begin(), before.end(), result.memory.begin());
        OK(MPI_Start(&request));
      }
      OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
      REQUIRE(std::equal(result.memory.data(), result.memory.data() + result.checked,
                         expected.memory.data()));
    }
    if (form == Form::persistent) OK(MPI_Request_free(&request));
  }

  MPI_Comm comm;
  int side;
  int longest;
  unsigned salt;
  Shapes shapes;
  int rank = 0;
  int size = 0;
  int peers = 0;
  int root;  // As this rank passes it.
  int root_id;
  Form form;
  bool is_inter;
  bool is_large;
  bool is_in_place;
  bool is_root;
  bool is_member;

 private:
  std::mt19937 common_;
  std::mt19937 own_;
};

#define CHECK_CALL(c, result, expected, Name, Iname, ...)                          \
  (c).check(result, expected, [&](MPI_Request* request) {                          \
    return (c).is_large ? IN_FORM((c).form, Name, Iname, _c, request, __VA_ARGS__) \
                        : IN_FORM((c).form, Name, Iname, , request, __VA_ARGS__);  \
  })

// Random views against a serial model, and data representations.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "tests/mpi/file_harness.hpp"

namespace {

// A datatype of longs, and its type map in units of one long.
struct Pattern {
  long place_of(long index) const {
    const long count = std::ssize(places);
    return index / count * extent + places[index % count];
  }

  MPI_Datatype type = MPI_LONG;
  std::vector<long> places{0};
  long extent = 1;
};

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;
  ~Generator() {
    for (MPI_Datatype& type : made_) MPI_Type_free(&type);
  }

  int between(int lowest, int highest) {
    return lowest + static_cast<int>(random_() % (highest - lowest + 1));
  }

  // Byte displacements assume that a long takes `unit` bytes.
  Pattern pattern(int unit) {
    Pattern result;
    for (int depth = between(0, 3); depth > 0; --depth) {
      const int kind = between(0, 4);
      result = kind == 0   ? vector(result, unit)
               : kind == 1 ? list(result, unit)
               : kind == 2 ? subarray(result)
               : kind == 3 ? cyclic(result)
                           : padded(result, unit);
      MPI_Type_commit(&result.type);
      made_.push_back(result.type);
    }
    return result;
  }

 private:
  static void add_block(Pattern& to, const Pattern& old, long first, long length) {
    for (long i = first; i < first + length; ++i) {
      for (const long place : old.places) to.places.push_back(i * old.extent + place);
    }
  }
  static Pattern spanning(long copies, const Pattern& old) {
    return {MPI_DATATYPE_NULL, {}, copies * old.extent};
  }

  Pattern vector(const Pattern& old, int unit) {
    const int count = between(1, 6);
    const int length = between(1, 3);
    const int stride = length + between(0, 3);
    Pattern made = spanning((count - 1) * stride + length, old);
    for (int i = 0; i < count; ++i) add_block(made, old, i * stride, length);
    if (between(0, 1) == 0) {
      MPI_Type_vector(count, length, stride, old.type, &made.type);
    } else {
      MPI_Type_create_hvector(count, length, stride * old.extent * unit, old.type, &made.type);
    }
    return made;
  }

  Pattern list(const Pattern& old, int unit) {
    const int count = between(1, 6);
    std::vector<int> lengths;
    std::vector<int> starts;
    std::vector<MPI_Aint> bytes;
    int end = 0;
    for (int i = 0; i < count; ++i) {
      starts.push_back(end + between(0, 3));
      lengths.push_back(between(1, 3));
      bytes.push_back(starts.back() * old.extent * unit);
      end = starts.back() + lengths.back();
    }
    Pattern made = spanning(end - starts[0], old);
    for (int i = 0; i < count; ++i) add_block(made, old, starts[i], lengths[i]);
    if (between(0, 1) == 0) {
      MPI_Type_indexed(count, lengths.data(), starts.data(), old.type, &made.type);
    } else {
      const std::vector<MPI_Datatype> types(count, old.type);
      MPI_Type_create_struct(count, lengths.data(), bytes.data(), types.data(), &made.type);
    }
    return made;
  }

  Pattern subarray(const Pattern& old) {
    const int starts[] = {between(0, 1), between(0, 2)};
    const int subsizes[] = {between(1, 3), between(1, 3)};
    const int sizes[] = {starts[0] + subsizes[0], starts[1] + subsizes[1] + between(0, 2)};
    Pattern made = spanning(sizes[0] * sizes[1], old);
    for (int row = starts[0]; row < sizes[0]; ++row) {
      add_block(made, old, row * sizes[1] + starts[1], subsizes[1]);
    }
    MPI_Type_create_subarray(2, sizes, subsizes, starts, MPI_ORDER_C, old.type, &made.type);
    return made;
  }

  Pattern cyclic(const Pattern& old) {
    const int processes = between(1, 3);
    const int owner = between(0, processes - 1);
    const int block = between(1, 2);
    const int length = processes * block + between(0, 6);
    const int distribution = MPI_DISTRIBUTE_CYCLIC;
    Pattern made = spanning(length, old);
    for (int i = 0; i < length; ++i)
      add_block(made, old, i, i / block % processes == owner ? 1 : 0);
    MPI_Type_create_darray(processes, owner, 1, &length, &distribution, &block, &processes,
                           MPI_ORDER_FORTRAN, old.type, &made.type);
    return made;
  }

  Pattern padded(const Pattern& old, int unit) {
    Pattern made{MPI_DATATYPE_NULL, old.places, old.extent + between(0, 5)};
    MPI_Type_create_resized(old.type, 0, made.extent * unit, &made.type);
    return made;
  }

  std::mt19937 random_;
  std::vector<MPI_Datatype> made_;
};

// One rank's access.
struct Plan {
  Plan(Generator& random, int unit)
      : in_file(random.pattern(unit)),
        in_memory(random.pattern(sizeof(long))),
        displacement(random.between(0, 40)),
        offset(random.between(0, 30)),
        count(random.between(0, 300 / static_cast<int>(in_memory.places.size()) + 1)),
        elements(count * std::ssize(in_memory.places)) {}

  long file_place(long index) const { return displacement + in_file.place_of(offset + index); }
  std::vector<long> blank_memory() const {
    return std::vector<long>(in_memory.place_of(elements) + 1, -1);
  }

  Pattern in_file;
  Pattern in_memory;
  long displacement;
  long offset;
  int count;
  long elements;
};

// The file as a row of longs, which take 4 big-endian bytes in external32.
Bytes encoded(const std::vector<long>& values, int unit) {
  Bytes bytes(values.size() * unit);
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::memcpy(&bytes[i * unit], &values[i], unit);
    if (unit == 4) std::reverse(&bytes[i * unit], &bytes[i * unit] + unit);
  }
  return bytes;
}

int write_in_form(int form, MPI_File file, const Plan& plan, const long* data, MPI_Status* status) {
  MPI_Datatype type = plan.in_memory.type;
  if (form == 0) return MPI_File_write_at(file, plan.offset, data, plan.count, type, status);
  if (form == 1) return MPI_File_write_at_all(file, plan.offset, data, plan.count, type, status);
  OK(MPI_File_seek(file, plan.offset, MPI_SEEK_SET));
  if (form == 2) {
    OK(MPI_File_write_all_begin(file, data, plan.count, type));
    return MPI_File_write_all_end(file, data, status);
  }
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_File_iwrite_all_c(file, data, plan.count, type, &request));
  return MPI_Wait(&request, status);
}

int read_in_form(int form, MPI_File file, const Plan& plan, long* data, MPI_Status* status) {
  MPI_Datatype type = plan.in_memory.type;
  MPI_Request request = MPI_REQUEST_NULL;
  if (form == 0) {
    OK(MPI_File_iread_at(file, plan.offset, data, plan.count, type, &request));
    return MPI_Wait(&request, status);
  }
  if (form == 1) {
    OK(MPI_File_read_at_all_begin(file, plan.offset, data, plan.count, type));
    return MPI_File_read_at_all_end(file, data, status);
  }
  OK(MPI_File_seek(file, plan.offset, MPI_SEEK_SET));
  if (form == 2) return MPI_File_read_all(file, data, plan.count, type, status);
  OK(MPI_File_iread_all(file, data, plan.count, type, &request));
  return MPI_Wait(&request, status);
}

// A value depends only on its place, so that the ranks' views may overlap.
long value_at(long place) { return place * 7 + 1; }

// Reads a file that may end anywhere in the selection.
void check_read(Folder& test, const Plan& plan, const std::vector<long>& model, int form) {
  std::vector<long> expected = plan.blank_memory();
  long present = 0;
  for (; present < plan.elements && plan.file_place(present) < std::ssize(model); ++present) {
    expected[plan.in_memory.place_of(present)] = model[plan.file_place(present)];
  }
  std::vector<long> memory = plan.blank_memory();
  OK(read_in_form(form, test.file, plan, memory.data(), &test.status));
  REQUIRE(count_in(test.status, MPI_LONG) == present);
  REQUIRE((memory == expected));
}

// Stores an int as a double, and checks the position that it is given. The buffer is ints in a row.
int int_to_double(void* ints, MPI_Datatype, int count, void* doubles, MPI_Offset position, void*) {
  std::copy_n(static_cast<int*>(ints) + position, count, static_cast<double*>(doubles));
  return MPI_SUCCESS;
}
int double_to_int(void* ints, MPI_Datatype, int count, void* doubles, MPI_Offset position, void*) {
  std::copy_n(static_cast<double*>(doubles), count, static_cast<int*>(ints) + position);
  return MPI_SUCCESS;
}
int extent_of_double(MPI_Datatype, MPI_Aint* extent, void*) {
  *extent = sizeof(double);
  return MPI_SUCCESS;
}
int refuse_to_convert(void*, MPI_Datatype, MPI_Count, void*, MPI_Offset, void*) { return 1; }

}  // namespace

FILE_TEST("random views match a serial model") {
  for (unsigned seed = 0; seed < 240; ++seed) {
    CAPTURE(seed);
    Generator random(seed);
    const int unit = random.between(0, 3) == 0 ? 4 : sizeof(long);
    std::vector<Plan> plans;
    plans.reserve(size);
    for (int i = 0; i < size; ++i) plans.emplace_back(random, unit);
    const Plan& own = plans[rank];

    std::vector<long> model(random.between(0, 2000), -2);
    store(encoded(model, unit));
    const int window =
        random.between(0, 2) == 0 ? random.between(100, 500) : 1 << random.between(9, 16);
    // A local file is read and written in other ways than a remote one.
    OK(try_to_open(seed % 2 ? "nfs:" + path : path, create_for_update,
                   {{"cb_buffer_size", std::to_string(window)},
                    {"cb_nodes", std::to_string(random.between(1, size))}}));
    view(MPI_LONG, own.in_file.type, own.displacement * unit, unit == 4 ? "external32" : "native");
    OK(MPI_File_set_atomicity(file, random.between(0, 9) == 0));
    MPI_Offset position = -1;
    OK(MPI_File_get_byte_offset(file, own.offset, &position));
    REQUIRE(position == own.file_place(0) * unit);

    std::vector<long> memory = own.blank_memory();
    for (long i = 0; i < own.elements; ++i)
      memory[own.in_memory.place_of(i)] = value_at(own.file_place(i));
    OK(write_in_form(random.between(0, 3), file, own, memory.data(), &status));
    REQUIRE(count_in(status, MPI_LONG) == own.elements);
    for (const Plan& plan : plans) {
      for (long i = 0; i < plan.elements; ++i) {
        const long place = plan.file_place(i);
        if (place >= std::ssize(model)) model.resize(place + 1);
        model[place] = value_at(place);
      }
    }
    REQUIRE((stored() == encoded(model, unit)));

    check_read(*this, own, model, random.between(0, 3));
    model.resize(random.between(0, static_cast<int>(model.size())));
    OK(MPI_File_set_size(file, std::ssize(model) * unit));
    check_read(*this, own, model, random.between(0, 3));

    long end = 0;
    while (own.file_place(end - own.offset) < std::ssize(model)) ++end;
    OK(MPI_File_seek(file, 0, MPI_SEEK_END));
    OK(MPI_File_get_position(file, &position));
    REQUIRE(position == end);
    OK(MPI_File_close(&file));
  }
}

FILE_TEST("a view can be read back") {
  open();
  MPI_Datatype pair = MPI_DATATYPE_NULL;
  MPI_Type_vector(2, 1, 3, MPI_LONG, &pair);
  MPI_Type_commit(&pair);
  view(MPI_LONG, pair, 24, "external32");
  MPI_Type_free(&pair);
  MPI_Offset displacement = 0;
  MPI_Datatype etype = MPI_DATATYPE_NULL;
  char name[MPI_MAX_DATAREP_STRING];
  OK(MPI_File_get_view(file, &displacement, &etype, &pair, name));
  REQUIRE((displacement == 24 && etype == MPI_LONG && std::string(name) == "external32"));
  MPI_Aint extent = 0;
  OK(MPI_File_get_type_extent(file, pair, &extent));
  REQUIRE(extent == 16);
  OK(MPI_Type_free(&pair));
}

FILE_TEST("a view that breaks the rules is refused on all ranks") {
  const auto set_indexed = [&](std::vector<int> starts, std::vector<int> lengths) {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_indexed(2, lengths.data(), starts.data(), MPI_INT, &type);
    MPI_Type_commit(&type);
    const int code =
        MPI_File_set_view(file, 0, MPI_INT, rank == 0 ? type : MPI_INT, "native", MPI_INFO_NULL);
    MPI_Type_free(&type);
    return code;
  };
  store(std::vector{10, 11, 12});
  open();
  FAILS_WITH(set_indexed({-1, 1}, {1, 1}), MPI_ERR_IO);
  FAILS_WITH(set_indexed({2, 0}, {1, 1}), MPI_ERR_IO);
  FAILS_WITH(set_indexed({0, 1}, {2, 2}), MPI_ERR_IO);
  FAILS_WITH(MPI_File_set_view(file, 0, MPI_DOUBLE, MPI_INT, "native", MPI_INFO_NULL),
             MPI_ERR_TYPE);
  FAILS_WITH(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "roman", MPI_INFO_NULL),
             MPI_ERR_UNSUPPORTED_DATAREP);
  OK(MPI_File_close(&file));

  open(MPI_MODE_RDONLY);
  OK(set_indexed({0, 1}, {2, 2}));
  std::vector<int> values(4);
  OK(MPI_File_read_all(file, values.data(), 4, MPI_INT, &status));
  REQUIRE(values == (rank == 0 ? std::vector{10, 11, 11, 12} : std::vector{10, 11, 12, 0}));
}

FILE_TEST("external32 stores structures without padding, and reads only whole elements") {
  struct Pair {
    double value;
    int index;
  };
  open();
  view(MPI_BYTE, MPI_BYTE, 0, "external32");
  const Pair pairs[] = {{1.0, 258}, {-2.0, 3}};
  OK(MPI_File_write_all(file, pairs, 2, MPI_DOUBLE_INT, &status));
  REQUIRE(stored() ==
          Bytes{0x3f, 0xf0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 0xc0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3});
  OK(MPI_File_set_size(file, 22));
  Pair read[] = {{0, -1}, {0, -1}};
  OK(MPI_File_read_at_all(file, 0, read, 2, MPI_DOUBLE_INT, &status));
  int elements = 0;
  MPI_Get_elements(&status, MPI_DOUBLE_INT, &elements);
  REQUIRE(elements == 3);
  REQUIRE(
      (read[0].value == 1 && read[0].index == 258 && read[1].value == -2 && read[1].index == -1));
}

FILE_TEST("a registered representation converts a large buffer in portions") {
  OK(MPI_Register_datarep("doubles", double_to_int, int_to_double, extent_of_double, nullptr));
  FAILS_WITH(
      MPI_Register_datarep("doubles", double_to_int, int_to_double, extent_of_double, nullptr),
      MPI_ERR_DUP_DATAREP);
  open();
  // Only rank 0 needs more than one portion.
  const int large = 600'000;
  std::vector<int> values(rank == 0 ? large : 10);
  const int first = rank == 0 ? 0 : large + (rank - 1) * 10;
  const int count = static_cast<int>(values.size());
  std::iota(values.begin(), values.end(), first);
  view(MPI_INT, MPI_INT, 0, "doubles");
  OK(MPI_File_write_at_all(file, first, values.data(), count, MPI_INT, &status));
  std::vector<double> expected(large + (size - 1) * 10);
  std::iota(expected.begin(), expected.end(), 0);
  REQUIRE((stored<double>() == expected));
  std::vector<int> read(count);
  OK(MPI_File_read_at_all(file, first, read.data(), count, MPI_INT, &status));
  REQUIRE(count_in(status, MPI_INT) == count);
  REQUIRE((read == values));
}

FILE_TEST("a conversion that fails is an error, and a null one copies") {
  OK(MPI_Register_datarep_c("write-only", refuse_to_convert, MPI_CONVERSION_FN_NULL_C,
                            extent_of_double, nullptr));
  open();
  view(MPI_DOUBLE, MPI_DOUBLE, 0, "write-only");
  double value = 2.5;
  OK(MPI_File_write_ordered(file, &value, 1, MPI_DOUBLE, &status));
  REQUIRE(stored<double>() == std::vector<double>(size, 2.5));
  FAILS_WITH(MPI_File_read_all(file, &value, rank == 0 ? 1 : 0, MPI_DOUBLE, &status),
             MPI_ERR_CONVERSION);
  FAILS_WITH(MPI_File_write(file, &rank, 1, MPI_INT, &status), MPI_ERR_CONVERSION);
}

FILE_TEST("a long that external32 has no room for is not written") {
  open();
  view(MPI_LONG, MPI_LONG, 0, "external32");
  const long beyond = 5000000000;
  FAILS_WITH(MPI_File_write_at(file, rank, &beyond, 1, MPI_LONG, &status), MPI_ERR_CONVERSION);
  CHECK(stored().empty());
}

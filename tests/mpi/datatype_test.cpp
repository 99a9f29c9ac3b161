#include <climits>
#include <numeric>
#include <string>
#include <vector>

#include "tests/mpi/harness.hpp"

namespace {

using Ints = std::vector<int>;
using Counts = std::vector<MPI_Count>;

// Owns the committed type that `constructor(arguments..., &type)` makes.
struct Type {
  template <class Constructor, class... Arguments>
  explicit Type(Constructor constructor, Arguments... arguments) {
    REQUIRE(constructor(arguments..., &handle) == MPI_SUCCESS);
    MPI_Type_commit(&handle);
  }
  Type(const Type&) = delete;
  Type& operator=(const Type&) = delete;
  ~Type() { MPI_Type_free(&handle); }

  MPI_Datatype handle = MPI_DATATYPE_NULL;
};

Counts bounds_of(MPI_Datatype type) {
  Counts bounds(4);
  MPI_Type_get_extent_c(type, &bounds[0], &bounds[1]);
  MPI_Type_get_true_extent_c(type, &bounds[2], &bounds[3]);
  return bounds;
}

Ints numbers(int count) {
  Ints all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

// The places of the integers that one element of the type selects.
Ints selection_of(MPI_Datatype type) {
  const Ints all = numbers(1000);
  Ints packed(1000);
  int position = 0;
  MPI_Pack(all.data(), 1, type, packed.data(), 4000, &position, MPI_COMM_WORLD);
  packed.resize(position / sizeof(int));
  return packed;
}

void check_contents(const Type& type, int combiner, const Ints& integers,
                    const std::vector<MPI_Aint>& addresses, const Counts& large_counts = {}) {
  MPI_Count lengths[4];
  int its_combiner = 0;
  MPI_Type_get_envelope_c(type.handle, &lengths[0], &lengths[1], &lengths[2], &lengths[3],
                          &its_combiner);
  Ints its_integers(lengths[0]);
  std::vector<MPI_Aint> its_addresses(lengths[1]);
  Counts its_counts(lengths[2]);
  std::vector<MPI_Datatype> types(lengths[3]);
  MPI_Type_get_contents_c(type.handle, lengths[0], lengths[1], lengths[2], lengths[3],
                          its_integers.data(), its_addresses.data(), its_counts.data(),
                          types.data());
  CHECK(its_combiner == combiner);
  CHECK(its_integers == integers);
  CHECK(its_addresses == addresses);
  CHECK(its_counts == large_counts);
  CHECK(types.at(0) == MPI_INT);
}

const int lengths[] = {2, 1};
const int places[] = {4, 1};
const MPI_Aint offsets[] = {16, 4};
const MPI_Count large_lengths[] = {2, 1};
const MPI_Count large_offsets[] = {16, 4};
const MPI_Datatype two_ints[] = {MPI_INT, MPI_INT};

int count_deletion(MPI_Datatype /*type*/, int /*key*/, void* value, void* /*extra*/) {
  ++*static_cast<int*>(value);
  return MPI_SUCCESS;
}

// inout = in - inout
template <class Count>
void subtract(void* in, void* inout, Count* count, MPI_Datatype* type) {
  CHECK(*type == MPI_INT);
  int* result = static_cast<int*>(inout);
  for (Count i = 0; i < *count; ++i) result[i] = static_cast<int*>(in)[i] - result[i];
}

}  // namespace

MPI_TEST("each constructor selects its elements and remembers its arguments") {
  const Type vector(MPI_Type_vector, 2, 2, 3, MPI_INT);
  CHECK(selection_of(vector.handle) == Ints{0, 1, 3, 4});
  check_contents(vector, MPI_COMBINER_VECTOR, {2, 2, 3}, {});
  const Type hvector(MPI_Type_create_hvector, 2, 1, 12, MPI_INT);
  CHECK(selection_of(hvector.handle) == Ints{0, 3});
  check_contents(hvector, MPI_COMBINER_HVECTOR, {2, 1}, {12});
  const Type indexed(MPI_Type_indexed, 2, lengths, places, MPI_INT);
  CHECK(selection_of(indexed.handle) == Ints{4, 5, 1});
  check_contents(indexed, MPI_COMBINER_INDEXED, {2, 2, 1, 4, 1}, {});
  const Type hindexed(MPI_Type_create_hindexed, 2, lengths, offsets, MPI_INT);
  CHECK(selection_of(hindexed.handle) == Ints{4, 5, 1});
  check_contents(hindexed, MPI_COMBINER_HINDEXED, {2, 2, 1}, {16, 4});
  const Type blocks(MPI_Type_create_indexed_block, 2, 2, places, MPI_INT);
  CHECK(selection_of(blocks.handle) == Ints{4, 5, 1, 2});
  check_contents(blocks, MPI_COMBINER_INDEXED_BLOCK, {2, 2, 4, 1}, {});
  const Type hblocks(MPI_Type_create_hindexed_block_c, 2, 1, large_offsets, MPI_INT);
  CHECK(selection_of(hblocks.handle) == Ints{4, 1});
  check_contents(hblocks, MPI_COMBINER_HINDEXED_BLOCK, {}, {}, {2, 1, 16, 4});
  const Type structure(MPI_Type_create_struct_c, 2, large_lengths, large_offsets, two_ints);
  CHECK(selection_of(structure.handle) == Ints{4, 5, 1});
  check_contents(structure, MPI_COMBINER_STRUCT, {}, {}, {2, 2, 1, 16, 4});
  check_contents(Type(MPI_Type_create_resized, MPI_INT, -1, 6), MPI_COMBINER_RESIZED, {}, {-1, 6});
}

MPI_TEST("parts of arrays follow the array's order") {
  const MPI_Count sizes[] = {4, 5}, subsizes[] = {2, 2}, starts[] = {1, 3};
  const Type in_c(MPI_Type_create_subarray_c, 2, sizes, subsizes, starts, MPI_ORDER_C, MPI_INT);
  CHECK(selection_of(in_c.handle) == Ints{8, 9, 13, 14});
  check_contents(in_c, MPI_COMBINER_SUBARRAY, {2, MPI_ORDER_C}, {}, {4, 5, 2, 2, 1, 3});

  const int distributions[] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC};
  const int arguments[] = {MPI_DISTRIBUTE_DFLT_DARG, 2}, grid[] = {2, 2};
  const Type share(MPI_Type_create_darray_c, 4, 2, 2, sizes, distributions, arguments, grid,
                   MPI_ORDER_FORTRAN, MPI_INT);
  CHECK(selection_of(share.handle) == Ints{2, 3, 6, 7, 18, 19});
  CHECK(bounds_of(share.handle) == Counts{0, 80, 8, 72});
}

MPI_TEST("explicit bounds are kept without padding") {
  const Type six(MPI_Type_create_resized, MPI_INT, 0, 6);
  CHECK(bounds_of(Type(MPI_Type_contiguous, 1, six.handle).handle) == Counts{0, 6, 0, 4});
  CHECK(bounds_of(Type(MPI_Type_vector, 3, 1, -2, MPI_INT).handle) == Counts{-16, 20, -16, 20});
  CHECK(bounds_of(Type(MPI_Type_contiguous, 0, MPI_INT).handle) == Counts{0, 0, 0, 0});
}

MPI_TEST("a gap before the data is left alone") {
  const int one = 1;
  const Type three(MPI_Type_create_indexed_block, 1, 3, &one, MPI_CHAR);
  const Type four(MPI_Type_create_resized, three.handle, 0, 4);
  const int count = GENERATE(1, 2);
  std::string room = "........";
  MPI_Sendrecv("abcdefgh", count, four.handle, 0, 0, room.data(), count, four.handle, 0, 0,
               MPI_COMM_SELF, MPI_STATUS_IGNORE);
  CHECK(room == (count == 1 ? ".bcd...." : ".bcd.fgh"));
}

MPI_TEST("types freed while in use still carry their messages") {
  const int count = GENERATE(3, 3000, 300'000);
  const Ints sent = numbers(2 * count);
  Ints received(3 * count, -1);
  Ints expected = received;
  for (int i = 0; i < count; ++i) expected[3 * i] = 2 * (count - 1 - i);
  MPI_Request requests[2];
  MPI_Irecv(received.data(), 1, Type(MPI_Type_vector, count, 1, 3, MPI_INT).handle, previous, 0,
            MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(&sent[2 * count - 2], 1, Type(MPI_Type_vector, count, 1, -2, MPI_INT).handle, next, 0,
            MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  CHECK((received == expected));
}

MPI_TEST("addresses describe data from MPI_BOTTOM") {
  int first[] = {1, 2};
  static int second = 3;
  MPI_Aint addresses[2];
  MPI_Get_address(first, &addresses[0]);
  MPI_Get_address(&second, &addresses[1]);
  CHECK(MPI_Aint_add(addresses[0], MPI_Aint_diff(addresses[1], addresses[0])) == addresses[1]);
  const Type both(MPI_Type_create_struct, 2, lengths, addresses, two_ints);
  Ints received(3);
  MPI_Sendrecv(MPI_BOTTOM, 1, both.handle, next, 0, received.data(), 3, MPI_INT, previous, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  CHECK(received == Ints{1, 2, 3});
}

MPI_TEST("a partly filled type has elements but no count") {
  const Type pairs(MPI_Type_contiguous, 2, MPI_DOUBLE_INT);
  char memory[64] = {};
  MPI_Status statuses[3];
  const char sent[48] = {};
  SendsAhead ahead;
  ahead.send(sent, 3, MPI_DOUBLE_INT, 0, 0, MPI_COMM_SELF);
  MPI_Probe(0, 0, MPI_COMM_SELF, &statuses[0]);
  MPI_Recv(memory, 2, pairs.handle, 0, 0, MPI_COMM_SELF, &statuses[1]);
  MPI_Status_set_elements(&statuses[2], pairs.handle, 6);
  for (const MPI_Status& status : statuses) {
    Ints counts(4);
    MPI_Get_count(&status, pairs.handle, &counts[0]);
    MPI_Get_elements(&status, pairs.handle, &counts[1]);
    MPI_Get_count(&status, MPI_BYTE, &counts[2]);
    MPI_Get_elements(&status, MPI_DOUBLE, &counts[3]);
    CHECK(counts == Ints{MPI_UNDEFINED, 6, 36, MPI_UNDEFINED});
  }
}

MPI_TEST("a size beyond int needs the large-count forms") {
  const Type huge(MPI_Type_contiguous_c, MPI_Count{1} << 40, MPI_INT);
  int number = 0;
  MPI_Count large_size = 0;
  MPI_Type_size(huge.handle, &number);
  MPI_Type_size_c(huge.handle, &large_size);
  CHECK(number == MPI_UNDEFINED);
  CHECK(large_size == MPI_Count{1} << 42);
  CHECK(MPI_Type_get_envelope(huge.handle, &number, &number, &number, &number) == MPI_ERR_TYPE);
}

MPI_TEST("packing stays within its buffer") {
  int values[] = {0x01020304, 5};
  unsigned char packed[7] = {};
  int position = 0;
  CHECK(MPI_Pack(values, 2, MPI_INT, packed, 7, &position, MPI_COMM_WORLD) == MPI_ERR_TRUNCATE);
  CHECK(MPI_Unpack(packed, 7, &position, values, 2, MPI_INT, MPI_COMM_WORLD) == MPI_ERR_TRUNCATE);
  CHECK(position == 0);

  MPI_Aint at = 1;
  MPI_Pack_external("external32", values, 1, MPI_INT, packed, 7, &at);
  CHECK(Ints(packed, packed + 7) == Ints{0, 1, 2, 3, 4, 0, 0});
  at = 1;
  MPI_Unpack_external("external32", packed, 7, &at, &values[1], 1, MPI_INT);
  CHECK((values[1] == values[0] && at == 5));
  CHECK(MPI_Pack_external_size("other", 1, MPI_INT, &at) == MPI_ERR_UNSUPPORTED_DATAREP);
}

MPI_TEST("attributes last as long as the program's last handle") {
  int key = 0;
  int deletions = 0;
  MPI_Type_create_keyval(MPI_TYPE_DUP_FN, count_deletion, &key, nullptr);
  {
    const Type original(MPI_Type_contiguous, 2, MPI_INT);
    MPI_Type_set_attr(original.handle, key, &deletions);
    const Type copy(MPI_Type_dup, original.handle);
    MPI_Datatype inner = MPI_DATATYPE_NULL;
    MPI_Type_get_contents(copy.handle, 0, 0, 1, nullptr, nullptr, &inner);
    MPI_Type_free(&inner);
    CHECK(deletions == 0);
  }
  CHECK(deletions == 2);
  MPI_Type_free_keyval(&key);
}

MPI_TEST("datatypes have names") {
  const auto name_of = [](MPI_Datatype type) {
    char name[MPI_MAX_OBJECT_NAME];
    int length = 0;
    MPI_Type_get_name(type, name, &length);
    return std::string(name, length);
  };
  const Type type(MPI_Type_dup, MPI_2INT);
  CHECK(name_of(MPI_2INT) == "MPI_2INT");
  CHECK(name_of(MPI_C_FLOAT_COMPLEX) == "MPI_C_COMPLEX");
  CHECK(name_of(type.handle).empty());
  MPI_Type_set_name(type.handle, "edge");
  CHECK(name_of(type.handle) == "edge");
}

MPI_TEST("predefined types are found by kind, size and members") {
  MPI_Datatype types[2];
  for (MPI_Datatype& type : types) MPI_Type_create_f90_real(7, MPI_UNDEFINED, &type);
  CHECK(types[0] == types[1]);
  CHECK(bounds_of(types[0]) == bounds_of(MPI_DOUBLE));
  CHECK(MPI_Type_free(&types[0]) == MPI_ERR_TYPE);
  CHECK(MPI_Type_create_f90_integer(39, &types[0]) == MPI_ERR_ARG);
  MPI_Type_match_size(MPI_TYPECLASS_COMPLEX, 16, &types[0]);
  CHECK(types[0] == MPI_COMPLEX16);
  MPI_Type_get_value_index(MPI_LONG, MPI_INT, &types[0]);
  MPI_Type_get_value_index(MPI_INT, MPI_FLOAT, &types[1]);
  CHECK((types[0] == MPI_LONG_INT && types[1] == MPI_DATATYPE_NULL));
}

MPI_TEST("constructors refuse bad arguments") {
  MPI_Datatype type = MPI_INT;
  const int whole = 4, subsize = 3, start = 2;
  CHECK(MPI_Type_free(&type) == MPI_ERR_TYPE);
  CHECK(MPI_Type_contiguous(-1, MPI_INT, &type) == MPI_ERR_COUNT);
  CHECK(MPI_Type_contiguous(1, MPI_DATATYPE_NULL, &type) == MPI_ERR_TYPE);
  CHECK(MPI_Type_contiguous_c(LONG_MAX, MPI_INT, &type) == MPI_ERR_VALUE_TOO_LARGE);
  CHECK(MPI_Type_vector(1, -1, 1, MPI_INT, &type) == MPI_ERR_ARG);
  CHECK(MPI_Type_indexed(2, lengths, nullptr, MPI_INT, &type) == MPI_ERR_ARG);
  CHECK(MPI_Type_create_subarray(1, &whole, &subsize, &start, MPI_ORDER_C, MPI_INT, &type) ==
        MPI_ERR_ARG);
  CHECK(type == MPI_INT);
}

MPI_TEST("local reduction applies predefined and user operations") {
  const unsigned long in[] = {0, ULONG_MAX};
  unsigned long inout[] = {ULONG_MAX, 0};
  MPI_Reduce_local(in, inout, 2, MPI_UNSIGNED_LONG, MPI_MIN);
  CHECK((inout[0] == 0 && inout[1] == 0));
  CHECK(MPI_Reduce_local(in, inout, 2, MPI_DOUBLE, MPI_BXOR) == MPI_ERR_OP);

  MPI_Op ops[2];
  MPI_Op_create(subtract<int>, 0, &ops[0]);
  MPI_Op_create_c(subtract<MPI_Count>, 0, &ops[1]);
  for (MPI_Op& op : ops) {
    Ints result{1, 1};
    int commutes = 1;
    MPI_Reduce_local(places, result.data(), 2, MPI_INT, op);
    MPI_Op_commutative(op, &commutes);
    MPI_Op_free(&op);
    CHECK(result == Ints{3, 0});
    CHECK((commutes == 0 && op == MPI_OP_NULL));
  }
}

MPI_TEST("external32 refuses an integer that it has no room for") {
  const auto pack = [](auto value, MPI_Datatype type) {
    char packed[8];
    MPI_Aint at = 0;
    return MPI_Pack_external("external32", &value, 1, type, packed, sizeof packed, &at);
  };
  for (const long fits : {-2147483648L, 2147483647L}) CHECK(pack(fits, MPI_LONG) == MPI_SUCCESS);
  for (const long beyond : {-2147483649L, 2147483648L, 5000000000L})
    CHECK(pack(beyond, MPI_LONG) == MPI_ERR_CONVERSION);
  CHECK(pack(4294967295UL, MPI_UNSIGNED_LONG) == MPI_SUCCESS);
  for (const unsigned long beyond : {4294967296UL, ~0UL})
    CHECK(pack(beyond, MPI_UNSIGNED_LONG) == MPI_ERR_CONVERSION);
  CHECK(pack(L'\xffff', MPI_WCHAR) == MPI_SUCCESS);
  CHECK(pack(L'\x10000', MPI_WCHAR) == MPI_ERR_CONVERSION);
  CHECK(pack(5000000000LL, MPI_LONG_LONG) == MPI_SUCCESS);
}

#include "runtime/datatype/reduction.hpp"

#include <complex>
#include <cstring>
#include <random>

#include "runtime/base/error.hpp"
#include "runtime/datatype/constructors.hpp"
#include "tests/support/catch.hpp"

namespace tagline::test {
namespace {

using enum PredefinedOp;

Reducer reducer(PredefinedOp op, Predefined type) {
  return {predefined_op(op), predefined_type(type)};
}

template <class T>
T serial_result(PredefinedOp op, T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    const auto x = static_cast<std::uint64_t>(+a);
    const auto y = static_cast<std::uint64_t>(+b);
    const std::uint64_t results[] = {x + y, a < b ? x : y, a < b ? y : x, x * y,  x & y,
                                     x | y, x ^ y,         x && y,        x || y, !x != !y};
    return static_cast<T>(results[static_cast<int>(op)]);
  } else {
    const T results[] = {a + b, std::min(a, b), std::max(a, b), a * b};
    return results[static_cast<int>(op)];
  }
}

// Every operation up to `last`, on misaligned buffers that end in part of a vector.
template <class T>
void check_kernels(Predefined type, PredefinedOp last) {
  constexpr std::size_t count = 77;
  std::mt19937 random(static_cast<unsigned>(type));
  T values[2][count];
  for (auto& side : values) {
    for (T& value : side) value = static_cast<T>(static_cast<int>(random() % 7) - 3);
  }
  for (int number = 0; number <= static_cast<int>(last); ++number) {
    const auto op = static_cast<PredefinedOp>(number);
    CAPTURE(traits_of(type).name, predefined_op(op).name());
    char memory[sizeof values + 2] = {};
    std::memcpy(memory + 1, values, sizeof values);
    reducer(op, type)(memory + 1, memory + 1 + sizeof values[0], count);
    T results[2][count];
    std::memcpy(results, memory + 1, sizeof results);
    for (std::size_t i = 0; i < count; ++i) {
      REQUIRE(results[1][i] == serial_result(op, values[0][i], values[1][i]));
    }
    REQUIRE(memory[sizeof memory - 1] == 0);
  }
}

struct Subtraction : Op {
  Subtraction() : Op(false) {}
  void apply(const void* in, void* inout, std::int64_t count, const Datatype&) const override {
    int* result = static_cast<int*>(inout);
    for (int i = 0; i < count; ++i) result[i] = static_cast<const int*>(in)[i] - result[i];
  }
};

struct ShortInt {
  short value;
  short padding;
  int index;
  bool operator==(const ShortInt&) const = default;
};

}  // namespace

TEST_CASE("reduction kernels agree with serial arithmetic", "[reduction]") {
  check_kernels<std::int8_t>(Predefined::int8, logical_xor);
  check_kernels<std::uint8_t>(Predefined::uint8, logical_xor);
  check_kernels<short>(Predefined::c_short, logical_xor);
  check_kernels<unsigned short>(Predefined::unsigned_short, logical_xor);
  check_kernels<int>(Predefined::c_int, logical_xor);
  check_kernels<unsigned>(Predefined::unsigned_int, logical_xor);
  check_kernels<long>(Predefined::c_long, logical_xor);
  check_kernels<unsigned long>(Predefined::unsigned_long, logical_xor);
  check_kernels<float>(Predefined::c_float, product);
  check_kernels<double>(Predefined::c_double, product);
  check_kernels<long double>(Predefined::long_double, product);
}

TEST_CASE("bfloat16 sums round to the nearest, and ties to even", "[reduction]") {
  // 1 + 2; then 256, 258 and 256, whose neighbours are 2 apart, plus 1, 1 and 1.5.
  const std::vector<std::uint16_t> left{0x3f80, 0x4380, 0x4381, 0x4380};
  std::vector<std::uint16_t> right{0x4000, 0x3f80, 0x3f80, 0x3fc0};
  reducer(sum, Predefined::bfloat16)(left.data(), right.data(), 4);
  CHECK(right == std::vector<std::uint16_t>{0x4040, 0x4380, 0x4382, 0x4381});
}

TEST_CASE("complex numbers are added and multiplied", "[reduction]") {
  const std::complex<double> left{1, 2};
  std::complex<double> right{3, 4};
  reducer(product, Predefined::c_double_complex)(&left, &right, 1);
  CHECK(right == std::complex<double>(-5, 10));
  reducer(sum, Predefined::c_double_complex)(&left, &right, 1);
  CHECK(right == std::complex<double>(-4, 12));
}

TEST_CASE("of equal values the lower index wins, and padding is left alone", "[reduction]") {
  const Datatype& pair = predefined_type(Predefined::short_int);
  const auto three = make_contiguous(3, pair);
  const std::vector<ShortInt> left{{1, 8, 5}, {2, 8, 1}, {3, 8, 9}};
  const std::vector<ShortInt> right{{2, 7, 0}, {2, 7, 4}, {3, 7, 2}};
  auto out = right;
  Reducer(predefined_op(minimum_location), pair)(left.data(), out.data(), 3);
  CHECK((out == std::vector<ShortInt>{{1, 7, 5}, {2, 7, 1}, {3, 7, 2}}));
  Reducer(predefined_op(maximum_location), *three)
      .combine(left.data(), right.data(), out.data(), 1);
  CHECK((out == std::vector<ShortInt>{{2, 7, 0}, {2, 7, 1}, {3, 7, 2}}));
}

TEST_CASE("a derived type is reduced around its gaps", "[reduction]") {
  const auto even = make_vector(3000, 1, 8, predefined_type(Predefined::c_int));
  const std::vector<int> in(6000, 2);
  std::vector<int> inout(6000, 5);
  std::vector<int> expected = inout;
  for (std::size_t i = 0; i < expected.size(); i += 2) expected[i] = 7;
  Reducer(predefined_op(sum), *even)(in.data(), inout.data(), 1);
  CHECK((inout == expected));
}

TEST_CASE("operands keep their order wherever the result goes", "[reduction]") {
  const Subtraction subtraction;
  const int target = GENERATE(0, 1, 2);
  const auto result = [&](const Op& op) {
    int values[] = {10, 3, 0};
    Reducer(op, predefined_type(Predefined::c_int))
        .combine(&values[0], &values[1], &values[target], 1);
    return values[target];
  };
  CHECK(result(subtraction) == 7);
  CHECK(result(predefined_op(replace)) == 10);
  CHECK(result(predefined_op(no_op)) == 3);
}

TEST_CASE("an operation is refused on a type that does not allow it", "[reduction]") {
  CHECK_THROWS_AS(reducer(bitwise_and, Predefined::c_double), Error);
  CHECK_THROWS_AS(reducer(maximum, Predefined::c_float_complex), Error);
  CHECK_THROWS_AS(reducer(sum, Predefined::c_bool), Error);
  CHECK_THROWS_AS(reducer(sum, Predefined::two_int), Error);
  CHECK_THROWS_AS(reducer(minimum_location, Predefined::c_int), Error);
}

}  // namespace tagline::test

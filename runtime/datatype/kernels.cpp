#include "runtime/datatype/kernels.hpp"

#include <bit>
#include <cstring>
#include <type_traits>

namespace tagline {
namespace {

using enum PredefinedOp;

#if defined(__x86_64__)
using Float16 = _Float16;
using Float128 = __float128;
#else
using Float16 = __fp16;
using Float128 = long double;
#endif

// Arithmetic is that of float, rounded to the nearest with ties to even.
struct Bfloat16 {
  Bfloat16() = default;
  Bfloat16(float value) {
    const auto all = std::bit_cast<std::uint32_t>(value);
    bits = __builtin_isnan(value) ? 0x7fc0 : (all + 0x7fff + (all >> 16 & 1)) >> 16;
  }
  operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }

  std::uint16_t bits;
};

// right = left op right, for numbers and for vectors of them alike. Vectors go by reference, since
// passing them by value depends on the instruction set.
template <PredefinedOp op, class T>
[[gnu::always_inline]] inline void operate(const T& left, T& right) {
  if constexpr (op == sum) {
    right = left + right;
  } else if constexpr (op == product && std::is_same_v<T, std::uint16_t>) {
    right = static_cast<T>(unsigned{left} * right);  // Promotion to int could overflow.
  } else if constexpr (op == product) {
    right = left * right;
  } else if constexpr (op == minimum) {
    right = left < right ? left : right;
  } else if constexpr (op == maximum) {
    right = left > right ? left : right;
  } else if constexpr (op == bitwise_and) {
    right = left & right;
  } else if constexpr (op == bitwise_or) {
    right = left | right;
  } else if constexpr (op == bitwise_xor) {
    right = left ^ right;
  } else if constexpr (op == logical_and) {
    right = T((left != 0) & (right != 0)) & 1;
  } else if constexpr (op == logical_or) {
    right = T((left | right) != 0) & 1;
  } else {
    right = T((left != 0) ^ (right != 0)) & 1;
  }
}

template <class T>
[[gnu::always_inline]] inline void load(T& value, const void* base, std::size_t offset) {
  std::memcpy(&value, static_cast<const std::byte*>(base) + offset, sizeof value);
}

template <class T>
[[gnu::always_inline]] inline void store(const T& value, void* base, std::size_t offset) {
  std::memcpy(static_cast<std::byte*>(base) + offset, &value, sizeof value);
}

// Works on as many whole units as fit between two offsets, and returns where it stopped.
template <PredefinedOp op, class Unit>
[[gnu::always_inline]] inline std::size_t sweep(const void* left, const void* right, void* out,
                                                std::size_t offset, std::size_t end) {
  for (; offset + sizeof(Unit) <= end; offset += sizeof(Unit)) {
    Unit a;
    Unit b;
    load(a, left, offset);
    load(b, right, offset);
    operate<op>(a, b);
    store(b, out, offset);
  }
  return offset;
}

template <PredefinedOp op, class T>
void scalar_kernel(const void* left, const void* right, void* out, std::int64_t count) {
  sweep<op, T>(left, right, out, 0, static_cast<std::size_t>(count) * sizeof(T));
}

template <PredefinedOp op, class T, std::size_t width>
[[gnu::always_inline]] inline void sweep_vectors(const void* left, const void* right, void* out,
                                                 std::int64_t count) {
  using Vector [[gnu::vector_size(width)]] = T;
  const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(T);
  sweep<op, T>(left, right, out, sweep<op, Vector>(left, right, out, 0, bytes), bytes);
}

// SSE2 or Neon, which every processor of its architecture has.
template <PredefinedOp op, class T>
void baseline_kernel(const void* left, const void* right, void* out, std::int64_t count) {
  sweep_vectors<op, T, 16>(left, right, out, count);
}

#if defined(__x86_64__)
template <PredefinedOp op, class T>
[[gnu::target("avx2")]] void avx2_kernel(const void* left, const void* right, void* out,
                                         std::int64_t count) {
  sweep_vectors<op, T, 32>(left, right, out, count);
}
#endif

template <PredefinedOp op, class T>
Kernel best_kernel() {
  if constexpr (sizeof(T) > 8 || std::is_same_v<T, Float16> || std::is_same_v<T, Bfloat16>) {
    return scalar_kernel<op, T>;
  } else {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2")) return avx2_kernel<op, T>;
#endif
    return baseline_kernel<op, T>;
  }
}

template <class T>
void complex_product(const void* left, const void* right, void* out, std::int64_t count) {
  for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
    T a[2];
    T b[2];
    load(a, left, i * sizeof a);
    load(b, right, i * sizeof a);
    const T result[2] = {T(a[0] * b[0] - a[1] * b[1]), T(a[0] * b[1] + a[1] * b[0])};
    store(result, out, i * sizeof a);
  }
}

// Section 6.9.4: of equal values, the lower index wins. Padding is neither read nor written.
template <PredefinedOp op, class Value, class Index, bool is_padded>
void location_kernel(const void* left, const void* right, void* out, std::int64_t count) {
  constexpr std::size_t room = sizeof(Value) > sizeof(Index) ? sizeof(Value) : sizeof(Index);
  constexpr std::size_t index_at = is_padded ? room : sizeof(Value);
  constexpr std::size_t stride = is_padded ? 2 * room : sizeof(Value) + sizeof(Index);
  for (std::size_t at = 0; at < static_cast<std::size_t>(count) * stride; at += stride) {
    Value a;
    Value b;
    Index a_index;
    Index b_index;
    load(a, left, at);
    load(b, right, at);
    load(a_index, left, at + index_at);
    load(b_index, right, at + index_at);
    const bool is_better = op == minimum_location ? a < b : a > b;
    const bool left_wins = is_better || (a == b && a_index < b_index);
    store(left_wins ? a : b, out, at);
    store(left_wins ? a_index : b_index, out, at + index_at);
  }
}

template <class Value, class Index>
Kernel pair_kernel(PredefinedOp op, bool is_padded) {
  constexpr bool can_pad = sizeof(Value) != sizeof(Index);
  if (op == minimum_location) {
    return is_padded ? location_kernel<minimum_location, Value, Index, can_pad>
                     : location_kernel<minimum_location, Value, Index, false>;
  }
  if (op != maximum_location) return nullptr;
  return is_padded ? location_kernel<maximum_location, Value, Index, can_pad>
                   : location_kernel<maximum_location, Value, Index, false>;
}

Kernel pair_kernel(PredefinedOp op, const PredefinedTraits& type, bool is_padded) {
  if (type.index == Form::float32) return pair_kernel<float, float>(op, is_padded);
  if (type.index == Form::float64) return pair_kernel<double, double>(op, is_padded);
  switch (type.value) {
    case Form::int16: return pair_kernel<short, int>(op, is_padded);
    case Form::int32: return pair_kernel<int, int>(op, is_padded);
    case Form::int64: return pair_kernel<long, int>(op, is_padded);
    case Form::float32: return pair_kernel<float, int>(op, is_padded);
    case Form::float64: return pair_kernel<double, int>(op, is_padded);
    default: return pair_kernel<long double, int>(op, is_padded);
  }
}

// Only comparisons depend on the sign: the rest works on unsigned numbers, which wrap around.
template <class T, class Unsigned>
KernelChoice integer_kernel(PredefinedOp op, Family family) {
  const bool is_bitwise = op == bitwise_and || op == bitwise_or || op == bitwise_xor;
  const bool is_logical = op == logical_and || op == logical_or || op == logical_xor;
  if (family == Family::byte && !is_bitwise) return {};
  if (family == Family::logical && !is_logical) return {};
  switch (op) {
    case minimum: return {best_kernel<minimum, T>()};
    case maximum: return {best_kernel<maximum, T>()};
    case sum: return {best_kernel<sum, Unsigned>()};
    case product: return {best_kernel<product, Unsigned>()};
    case bitwise_and: return {best_kernel<bitwise_and, Unsigned>()};
    case bitwise_or: return {best_kernel<bitwise_or, Unsigned>()};
    case bitwise_xor: return {best_kernel<bitwise_xor, Unsigned>()};
    case logical_and: return {best_kernel<logical_and, Unsigned>()};
    case logical_or: return {best_kernel<logical_or, Unsigned>()};
    case logical_xor: return {best_kernel<logical_xor, Unsigned>()};
    default: return {};
  }
}

template <class T>
KernelChoice floating_kernel(PredefinedOp op, Family family) {
  const bool is_complex = family == Family::complex;
  if (op == sum) return {best_kernel<sum, T>(), is_complex ? 2 : 1};
  if (op == product) return {is_complex ? complex_product<T> : best_kernel<product, T>()};
  if (op == minimum && !is_complex) return {best_kernel<minimum, T>()};
  if (op == maximum && !is_complex) return {best_kernel<maximum, T>()};
  return {};
}

}  // namespace

KernelChoice choose_kernel(PredefinedOp op, const PredefinedTraits& type, bool is_padded) {
  const Family family = type.family;
  if (family == Family::opaque) return {};
  if (family == Family::pair) return {pair_kernel(op, type, is_padded)};
  switch (type.value) {
    case Form::int8: return integer_kernel<std::int8_t, std::uint8_t>(op, family);
    case Form::int16: return integer_kernel<std::int16_t, std::uint16_t>(op, family);
    case Form::int32: return integer_kernel<std::int32_t, std::uint32_t>(op, family);
    case Form::int64: return integer_kernel<std::int64_t, std::uint64_t>(op, family);
    case Form::int128: return integer_kernel<__int128_t, __uint128_t>(op, family);
    case Form::uint8: return integer_kernel<std::uint8_t, std::uint8_t>(op, family);
    case Form::uint16: return integer_kernel<std::uint16_t, std::uint16_t>(op, family);
    case Form::uint32: return integer_kernel<std::uint32_t, std::uint32_t>(op, family);
    case Form::uint64: return integer_kernel<std::uint64_t, std::uint64_t>(op, family);
    case Form::float16: return floating_kernel<Float16>(op, family);
    case Form::bfloat16: return floating_kernel<Bfloat16>(op, family);
    case Form::float32: return floating_kernel<float>(op, family);
    case Form::float64: return floating_kernel<double>(op, family);
    case Form::float128: return floating_kernel<Float128>(op, family);
    case Form::extended: return floating_kernel<long double>(op, family);
    case Form::none: break;
  }
  return {};
}

}  // namespace tagline

// What the predefined datatypes are made of.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tagline {

static_assert(sizeof(long) == 8 && sizeof(wchar_t) == 4 && sizeof(long double) == 16,
              "predefined_types.def describes 64-bit Linux");

enum class Predefined : std::uint8_t {
#define PREDEFINED_TYPE(name, ...) name,
#include "runtime/datatype/predefined_types.def"
#undef PREDEFINED_TYPE
};

// How a number is held in memory.
enum class Form : std::uint8_t {
  none,
  int8,
  int16,
  int32,
  int64,
  int128,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  bfloat16,  // The upper half of a float32.
  float32,
  float64,
  float128,
  extended,  // C's long double
  plain_char = static_cast<char>(-1) < 0 ? int8 : uint8,
};

constexpr std::int64_t size_of(Form form) {
  constexpr std::int8_t sizes[] = {0, 1, 2, 4, 8, 16, 1, 2, 4, 8, 2, 2, 4, 8, 16, 16};
  return sizes[static_cast<std::size_t>(form)];
}

// Decides which reductions a type allows. Characters count as integers, as in other libraries.
enum class Family : std::uint8_t { opaque, byte, integer, floating, logical, complex, pair };

struct PredefinedTraits {
  const char* name;
  Form value;  // Of each half, for a complex number.
  Form index;
  Family family;
  std::int8_t external_size;

  constexpr std::int64_t size() const {
    return size_of(value) * (family == Family::complex ? 2 : 1) + size_of(index);
  }
};

inline constexpr PredefinedTraits predefined_traits[] = {
#define PREDEFINED_TYPE(name, constant, value, index, family, external_size) \
  {#constant, Form::value, Form::index, Family::family, external_size},
#include "runtime/datatype/predefined_types.def"
#undef PREDEFINED_TYPE
};
inline constexpr std::size_t predefined_type_count =
    sizeof predefined_traits / sizeof(PredefinedTraits);

constexpr const PredefinedTraits& traits_of(Predefined which) {
  return predefined_traits[static_cast<std::size_t>(which)];
}

}  // namespace tagline

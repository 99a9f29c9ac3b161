// A type signature (MPI 5.0, 5.1) in a few bytes, so that two ranks can compare theirs.
#pragma once

#include <cstdint>
#include <string>

#include "runtime/datatype/buffer.hpp"

namespace tagline::check {

struct Signature {
  enum class Kind : std::uint32_t {
    uniform,  // All elements are `first`, if there are any.
    mixed,
    broken,   // It ends within an element.
    untyped,  // It has MPI_BYTE or MPI_PACKED, which programs use for data of any type.
    unknown,  // Not even its length is known, as of a custom type.
  };

  static Signature of(const Buffer& buffer) { return of(*buffer.type, buffer.bytes()); }
  // Of the first bytes of an endless row of the type.
  static Signature of(const Datatype& type, std::int64_t bytes);

  Signature followed_by(const Signature& next) const;
  bool matches(const Signature& other) const;
  // "4 MPI_INT"
  std::string in_words() const;

  std::int64_t bytes = 0;
  std::int64_t elements = 0;
  std::uint64_t hash = 0;  // Of a mixed one: a polynomial whose coefficients are the elements.
  std::uint32_t first = 0;
  Kind kind = Kind::uniform;
};

inline constexpr Signature unknown_signature{.kind = Signature::Kind::unknown};

}  // namespace tagline::check

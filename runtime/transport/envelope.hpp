// How source, tag and context become one UCX tag:
//
//   bit 63: internal traffic | bits 62..31: context base + source rank | bits 30..0: tag
#pragma once

#include <cstdint>

namespace tagline {

enum class Traffic : std::uint8_t { user, internal };

struct Envelope {
  static constexpr int tag_bits = 31;
  static constexpr std::uint32_t tag_mask = (1U << tag_bits) - 1;

  static constexpr Envelope of(Traffic traffic, std::uint32_t context, std::uint32_t tag) {
    return {static_cast<std::uint64_t>(traffic) << 63 | std::uint64_t{context} << tag_bits | tag};
  }
  constexpr Traffic traffic() const { return static_cast<Traffic>(bits >> 63); }
  constexpr std::uint32_t context() const { return static_cast<std::uint32_t>(bits >> tag_bits); }
  constexpr int tag() const { return static_cast<int>(bits & tag_mask); }

  std::uint64_t bits;
};

// The envelopes that a receive accepts. UCX hashes only those that ignore no bit.
struct Pattern {
  constexpr bool accepts(Envelope other) const {
    return ((envelope.bits ^ other.bits) & mask) == 0;
  }

  Envelope envelope;
  std::uint64_t mask = ~std::uint64_t{0};
};

}  // namespace tagline

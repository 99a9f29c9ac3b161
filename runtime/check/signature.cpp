#include "runtime/check/signature.hpp"

#include <algorithm>
#include <map>

#include "runtime/base/text.hpp"

namespace tagline::check {
namespace {

using SignatureKind = Signature::Kind;

constexpr std::uint64_t hash_base = 0x9e3779b97f4a7c15;

// x^n, and the sum of all lower powers.
struct Powers {
  std::uint64_t power = 1;
  std::uint64_t sum = 0;
};

Powers powers_of(std::uint64_t x, std::int64_t n) {
  if (n == 0) return {};
  const Powers half = powers_of(x, n / 2);
  const Powers even{half.power * half.power, half.sum * (half.power + 1)};
  return n % 2 == 0 ? even : Powers{even.power * x, even.sum + even.power};
}

std::uint64_t hash_of(const Signature& signature) {
  if (signature.kind != SignatureKind::uniform) return signature.hash;
  return (signature.first + 1) * powers_of(hash_base, signature.elements).sum;
}

Signature repeated(Signature signature, std::int64_t times) {
  if (times == 0) return {};
  if (signature.kind == SignatureKind::mixed)
    signature.hash *= powers_of(powers_of(hash_base, signature.elements).power, times).sum;
  signature.bytes *= times;
  signature.elements *= times;
  return signature;
}

Signature basic_signature(const Datatype& basic, std::int64_t bytes) {
  const Predefined which = basic.which();
  const bool is_untyped = which == Predefined::byte || which == Predefined::packed;
  return {bytes, bytes / basic.size(), 0, static_cast<std::uint32_t>(which),
          is_untyped                  ? SignatureKind::untyped
          : bytes % basic.size() != 0 ? SignatureKind::broken
                                      : SignatureKind::uniform};
}

// A type may use another in many places, so whole ones are remembered.
class SignatureWalk {
 public:
  Signature start_of(const Datatype& type, std::int64_t bytes) {
    if (bytes == 0 || type.size() == 0) return {};
    if (type.map().signature.empty()) return basic_signature(type, bytes);
    const std::int64_t times = bytes / type.size();
    if (times > 0 && !wholes_.contains(&type)) wholes_.emplace(&type, within(type, type.size()));
    return repeated(times > 0 ? wholes_[&type] : Signature{}, times)
        .followed_by(within(type, bytes % type.size()));
  }

 private:
  Signature within(const Datatype& type, std::int64_t bytes) {
    Signature result;
    for (const SignatureTerm& term : type.map().signature) {
      const std::int64_t taken = std::min(bytes - result.bytes, term.count * term.type->size());
      result = result.followed_by(start_of(*term.type, taken));
    }
    return result;
  }

  std::map<const Datatype*, Signature> wholes_;
};

}  // namespace

Signature Signature::of(const Datatype& type, std::int64_t bytes) {
  if (type.is_custom()) return unknown_signature;
  if (bytes == 0) return {};
  const Datatype* element = type.element();
  if (element && element->map().signature.empty()) return basic_signature(*element, bytes);
  return SignatureWalk().start_of(type, bytes);
}

Signature Signature::followed_by(const Signature& next) const {
  if (kind == Kind::unknown || next.kind == Kind::unknown) return unknown_signature;
  if (bytes == 0 || next.bytes == 0) return bytes == 0 ? next : *this;
  Signature both{bytes + next.bytes, elements + next.elements, 0, first, std::max(kind, next.kind)};
  if (both.kind == Kind::uniform && first != next.first) both.kind = Kind::mixed;
  if (both.kind == Kind::mixed)
    both.hash = hash_of(*this) * powers_of(hash_base, next.elements).power + hash_of(next);
  return both;
}

bool Signature::matches(const Signature& other) const {
  const Kind vaguest = std::max(kind, other.kind);
  if (vaguest == Kind::unknown) return true;
  if (bytes != other.bytes) return false;
  return vaguest == Kind::untyped ||
         (kind == other.kind && first == other.first && hash == other.hash);
}

std::string Signature::in_words() const {
  if (kind == Kind::unknown) return "data";
  if (bytes == 0) return "no data";
  const char* name = traits_of(static_cast<Predefined>(first)).name;
  switch (kind) {
    case Kind::uniform: return text(elements, " ", name);
    case Kind::mixed: return text(elements, " elements of several types, ", name, " first");
    case Kind::broken:
      return text(bytes, " bytes that start with ", name, " and end within an element");
    default: return text(bytes, " bytes");
  }
}

}  // namespace tagline::check

// Branch hints that fit inside an expression. They keep the path of a short message free of jumps.
#pragma once

namespace tagline {

[[gnu::always_inline]] constexpr bool usually(bool condition) {
  return __builtin_expect(condition, true);
}
[[gnu::always_inline]] constexpr bool rarely(bool condition) {
  return __builtin_expect(condition, false);
}

}  // namespace tagline

#include "libmpi/support/keyvals.hpp"

#include <vector>

namespace tagline {

void retire_keyvals(Keyval* freed) {
  // Never destroyed, like the handle tables that it goes with.
  static auto& lingering = *new std::vector<Keyval*>;
  if (freed) lingering.push_back(freed);
  std::erase_if(lingering, [](const Keyval* key) {
    const bool is_unused = !key->is_shared();
    if (is_unused) Handles<Keyval>::withdraw(*key);
    return is_unused;
  });
}

}  // namespace tagline

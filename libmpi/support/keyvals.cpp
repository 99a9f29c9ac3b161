#include "libmpi/support/keyvals.hpp"

#include "libmpi/support/process_state.hpp"

namespace tagline {

void retire_keyvals(Keyval* freed) {
  std::vector<Keyval*>& in_use = process_state().freed_keyvals_in_use;
  const auto retire = [](const Keyval* key) {
    const bool is_unused = !key->is_shared();
    if (is_unused) Handles<Keyval>::withdraw(*key);
    return is_unused;
  };
  if (freed && !retire(freed)) in_use.push_back(freed);

  // A long list is gone through so seldom that each call pays for only a few of its keys.
  std::size_t& calls = process_state().keyval_calls_since_sweep;
  if (++calls * 16 < in_use.size()) return;
  calls = 0;
  std::erase_if(in_use, retire);
}

}  // namespace tagline

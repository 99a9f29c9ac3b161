#include "runtime/base/pool.hpp"

#include <utility>

namespace tagline {

void Pool::trim() noexcept {
  for (Block*& head : free_) {
    while (head) ::operator delete(std::exchange(head, head->next));
  }
}

}  // namespace tagline

#include "runtime/progress/request.hpp"

namespace tagline {

void Request::abandon() {
  if (!is_pending()) return;
  is_abandoned_ = true;
  retain();
}

}  // namespace tagline

// The client side of PMIx. Its library is loaded only when a PMIx launcher started the process.
#pragma once

#include "runtime/bootstrap/bootstrap.hpp"

namespace tagline {

// Whether PMIx's headers were there when Tagline was built. If not, join_pmix() fails and says so.
bool speaks_pmix();

Ref<Bootstrap> join_pmix();

}  // namespace tagline

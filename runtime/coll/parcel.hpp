// Messages whose length the receiver cannot know. They go in pieces of growing length, and the
// first that is not full is the last.
#pragma once

#include <string>
#include <string_view>

#include "runtime/coll/exchange.hpp"

namespace tagline::coll {

// The bytes must stay until the exchange has finished.
void send_parcel(Exchange& x, std::string_view bytes, int peer);
// Adds it to the end of `bytes`. No other receive may be under way.
Task receive_parcel(Exchange& x, std::string& bytes, int peer);

}  // namespace tagline::coll

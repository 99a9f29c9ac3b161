// The exchange by which a communicator is made from another in one step: each rank, of both groups
// of an intercommunicator, learns every rank's Entry. Many ranks first try agreement.hpp.
#pragma once

#include <string>

#include "runtime/base/function_ref.hpp"
#include "runtime/coll/exchange.hpp"
#include "runtime/construct/draft.hpp"

namespace tagline::construct {

struct Entries {
  std::vector<Entry> local;
  std::vector<Entry> remote;  // Empty for an intracommunicator.
};

Task exchange_entries(coll::Exchange& x, Entry own, Entries& all);
// The blocking form.
Entries exchange_entries(Comm& comm, coll::Kind kind, const Entry& own);

// Sends `out` to one rank and fills `in` from another, whatever its length.
Task trade(coll::Exchange& x, std::string_view out, int to, std::string& in, int from);
// Runs `work` at the root. Every rank gets its bytes, whatever their length, or throws its error.
std::string from_root(Comm& comm, coll::Kind kind, int root, FunctionRef<std::string()> work);

}  // namespace tagline::construct

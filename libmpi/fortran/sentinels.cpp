#include "libmpi/fortran/sentinels.hpp"

#include <utility>

// A linker takes initialised data for the definition of a common block, where it would otherwise
// give each library a block of its own. gfortran aligns the blocks for the widest vectors.
#define SENTINEL(name, address, f08_address)
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being defined
#define SENTINEL_OBJECT(symbol, bytes) \
  [[gnu::section(".data"), gnu::aligned(64)]] char symbol[bytes];
// NOLINTEND(bugprone-macro-parentheses)
#include TAGLINE_SENTINELS
#undef SENTINEL_OBJECT
#undef SENTINEL

MPI_Fint* MPI_F_STATUS_IGNORE;
MPI_Fint* MPI_F_STATUSES_IGNORE;
MPI_F08_status* MPI_F08_STATUS_IGNORE;
MPI_F08_status* MPI_F08_STATUSES_IGNORE;

namespace tagline::fortran {

constinit Sentinels sentinels = visible_sentinels;

namespace {

[[gnu::constructor]] void show_sentinels_to_c() {
  MPI_F_STATUS_IGNORE = static_cast<MPI_Fint*>(sentinels.status_ignore.address);
  MPI_F_STATUSES_IGNORE = static_cast<MPI_Fint*>(sentinels.statuses_ignore.address);
  MPI_F08_STATUS_IGNORE = static_cast<MPI_F08_status*>(sentinels.status_ignore.f08_address);
  MPI_F08_STATUSES_IGNORE = static_cast<MPI_F08_status*>(sentinels.statuses_ignore.f08_address);
}

}  // namespace
}  // namespace tagline::fortran

void tagline_adopt_sentinels(const tagline::fortran::Sentinels& seen) {
  static bool has_adopted = false;
  if (std::exchange(has_adopted, true)) return;
  tagline::fortran::sentinels = seen;
  tagline::fortran::show_sentinels_to_c();
}

// Opening and closing the epochs of a window (MPI 5.0, 12.5).
#include "libmpi/support/group_arguments.hpp"
#include "libmpi/support/window_arguments.hpp"

using namespace tagline;
using rma::Window;

namespace {

// An assertion that means nothing to a call is ignored, as in other libraries.
bool asserts(int assertions, int mode) {
  const int known = MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOPRECEDE |
                    MPI_MODE_NOSUCCEED;
  if ((assertions & ~known) != 0) {
    fail(ErrorClass::assertion, assertions,
         " is not a combination of the one-sided MPI_MODE_ flags");
  }
  return (assertions & mode) != 0;
}

rma::Check check_in(int assertions) {
  return asserts(assertions, MPI_MODE_NOCHECK) ? rma::Check::skipped : rma::Check::wanted;
}

check::Assertions assertions_in(int flags) {
  return {asserts(flags, MPI_MODE_NOCHECK), asserts(flags, MPI_MODE_NOSTORE),
          asserts(flags, MPI_MODE_NOPUT), asserts(flags, MPI_MODE_NOPRECEDE),
          asserts(flags, MPI_MODE_NOSUCCEED)};
}

// Runs `step`, which completes the accesses to a rank, or to any_source for all. It may do so and
// then throw the failure of one.
template <class Step>
[[gnu::always_inline]] inline void completing(Window& window, int rank, Window::Depth depth,
                                              const Step& step) {
  try {
    step();
  } catch (...) {
    if (check::is_on) check::flushed(window, rank, true);
    throw;
  }
  if (rarely(check::is_on)) check::flushed(window, rank, depth == Window::Depth::target);
}

int flush_all(const MpiFunction& call, Window::Depth depth, MPI_Win win) {
  return guarded(call, win, [&](Window& window) {
    completing(window, any_source, depth, [&] { window.flush_all(depth); });
  });
}

rma::LockKind lock_kind(int lock_type) {
  if (lock_type == MPI_LOCK_SHARED) return rma::LockKind::shared;
  if (lock_type == MPI_LOCK_EXCLUSIVE) return rma::LockKind::exclusive;
  fail(ErrorClass::locktype, lock_type, " is neither MPI_LOCK_SHARED nor MPI_LOCK_EXCLUSIVE");
}

[[gnu::noinline]] int flush_guarded(const MpiFunction& call, int rank, Window::Depth depth,
                                    MPI_Win win) {
  return guarded(call, win, [&](Window& window) {
    const int target = arg::target(window, rank);
    completing(window, target, depth, [&] { window.flush(target, depth); });
  });
}

[[gnu::always_inline]] inline int flush(const MpiFunction& call, int rank, Window::Depth depth,
                                        MPI_Win win) {
  const auto skip = [&](Window& window) {
    return usually(window.has_rank(rank)) && window.try_flush();
  };
  return took_fast_path<Window>(win, skip) ? MPI_SUCCESS : flush_guarded(call, rank, depth, win);
}

}  // namespace

int PMPI_Win_fence(int assert, MPI_Win win) {
  return guarded(fn::Win_fence, win, [&](Window& window) {
    const bool opens_epoch = !asserts(assert, MPI_MODE_NOSUCCEED);
    if (usually(!check::is_on)) return window.fence(opens_epoch);
    check::fence(window, assertions_in(assert));
  });
}

int PMPI_Win_post(MPI_Group group, int assert, MPI_Win win) {
  return guarded(fn::Win_post, win, [&](Window& window) {
    window.post(arg::group(group), check_in(assert));
    if (check::is_on) check::posted(window, arg::group(group), assertions_in(assert));
  });
}

int PMPI_Win_start(MPI_Group group, int assert, MPI_Win win) {
  return guarded(fn::Win_start, win, [&](Window& window) {
    window.start(arg::group(group), check_in(assert));
    if (check::is_on) check::started(window, arg::group(group), assertions_in(assert));
  });
}

int PMPI_Win_complete(MPI_Win win) {
  return guarded(fn::Win_complete, win, [&](Window& window) {
    check::is_on ? check::complete(window) : window.complete();
  });
}

int PMPI_Win_wait(MPI_Win win) {
  return guarded(fn::Win_wait, win, [&](Window& window) { window.wait(); });
}

int PMPI_Win_test(MPI_Win win, int* flag) {
  return guarded(fn::Win_test, win, [&](Window& window) {
    int& result = arg::out(flag, "flag");
    result = window.test() ? 1 : 0;
  });
}

int PMPI_Win_lock(int lock_type, int rank, int assert, MPI_Win win) {
  return guarded(fn::Win_lock, win, [&](Window& window) {
    window.lock(arg::target(window, rank), lock_kind(lock_type), check_in(assert));
  });
}

int PMPI_Win_unlock(int rank, MPI_Win win) {
  return guarded(fn::Win_unlock, win, [&](Window& window) {
    const int target = arg::target(window, rank);
    completing(window, target, Window::Depth::target, [&] { window.unlock(target); });
  });
}

int PMPI_Win_lock_all(int assert, MPI_Win win) {
  return guarded(fn::Win_lock_all, win, [&](Window& window) { window.lock_all(check_in(assert)); });
}

int PMPI_Win_unlock_all(MPI_Win win) {
  return guarded(fn::Win_unlock_all, win, [&](Window& window) {
    completing(window, any_source, Window::Depth::target, [&] { window.unlock_all(); });
  });
}

int PMPI_Win_flush(int rank, MPI_Win win) {
  return flush(fn::Win_flush, rank, Window::Depth::target, win);
}

int PMPI_Win_flush_local(int rank, MPI_Win win) {
  return flush(fn::Win_flush_local, rank, Window::Depth::origin, win);
}

int PMPI_Win_flush_all(MPI_Win win) {
  return flush_all(fn::Win_flush_all, Window::Depth::target, win);
}

int PMPI_Win_flush_local_all(MPI_Win win) {
  return flush_all(fn::Win_flush_local_all, Window::Depth::origin, win);
}

int PMPI_Win_sync(MPI_Win win) {
  return guarded(fn::Win_sync, win, [&](Window& window) { window.sync(); });
}

PROFILING_ALIASES(rma_epochs);

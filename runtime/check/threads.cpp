#include "runtime/check/threads.hpp"

#include <algorithm>

namespace tagline::check {
namespace {

// Section 11.4.1 has these always available, and thread-safe.
bool is_for_any_thread(std::string_view function) {
  constexpr std::string_view starts[] = {"MPI_Abi_",
                                         "MPI_Add_error_",
                                         "MPI_Errhandler_free",
                                         "MPI_Error_",
                                         "MPI_Finalized",
                                         "MPI_Get_library_version",
                                         "MPI_Get_version",
                                         "MPI_Info_",
                                         "MPI_Initialized",
                                         "MPI_Is_thread_main",
                                         "MPI_Query_thread",
                                         "MPI_Remove_error_",
                                         "MPI_Session_",
                                         "MPI_T_"};
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return function.starts_with(start); });
}

Party part_of(const observe::Call& call, const char* deed) {
  return own_part(standing().sites.own(call.function, call.site), deed);
}

}  // namespace

void Threads::limit(const char* level, bool is_funneled, bool is_serialized) {
  level_ = level;
  initialized_at_ = &standing().sites.current();
  main_thread_ = pthread_self();
  is_funneled_ = is_funneled;
  is_serialized_ = is_serialized;
}

void Threads::entered(const observe::Call& call, bool has_sessions) {
  if (!level_ || call.depth > 0) return;
  const bool is_main = pthread_equal(main_thread_, pthread_self()) != 0;
  if (!is_main && std::string_view(call.function) == "MPI_Finalize") {
    accuse("MPI must be finalized by the thread that initialized it",
           {own_part(*initialized_at_, ""), part_of(call, "is called by another thread")});
  }
  const bool is_limited = (is_funneled_ && !is_main) || is_serialized_;
  if (!is_limited || has_sessions || is_for_any_thread(call.function)) return;
  const Party initialization = own_part(*initialized_at_, text("asks for ", level_));
  if (is_funneled_)
    accuse("only the main thread may call MPI",
           {initialization, part_of(call, "is called by another thread")});
  if (inside_) {
    accuse("two threads call MPI at once", {initialization, part_of(*inside_, "has not returned"),
                                            part_of(call, "is called by another thread")});
  }
  inside_ = call;
}

void Threads::left(const observe::Call& call) {
  if (inside_ && call.depth == 0 && inside_->thread == call.thread) inside_.reset();
}

}  // namespace tagline::check

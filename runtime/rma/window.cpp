// A window's life, memory and hints.
#include "runtime/rma/window.hpp"

#include "runtime/construct/duplicate.hpp"
#include "runtime/datatype/gpu_buffer.hpp"
#include "runtime/failure/monitor.hpp"

namespace tagline::rma {

Window::Window(Comm& comm, const OwnPart& part, const Info* hints)
    : comm_(construct::private_copy(comm)),
      ranks_(comm.size()),
      service_(Service::of(comm.services())),
      id_(service_.new_window_id()),
      flavor_(part.flavor),
      hints_(part.flavor, hints),
      peers_(comm.size()) {
  comm_->name = "a window";
  memory_ = std::make_unique<Memory>(*comm_, part, hints_, id_);
  has_remote_ranks_ = std::ssize(memory_->neighbours()) < comm.size();
}

Ref<Window> Window::create(Comm& comm, const OwnPart& part, const Info* hints) {
  Ref<Window> window(new Window(comm, part, hints));
  window->service_.enrol(window->id_, *window);
  std::exception_ptr failure;
  try {
    if (window->memory_->is_missing()) {
      fail(ErrorClass::no_mem, "cannot allocate ", part.size, " bytes");
    }
    window->use_thread_if_needed();
  } catch (...) {
    failure = std::current_exception();
  }
  // This also keeps commands from reaching a rank before it is ready for them.
  int failed_rank = -1;
  try {
    failed_rank = first_rank_with(*window->comm_, failure != nullptr);
    if (failed_rank < 0) window->exchanges_fences_ = window->can_exchange_fences();
  } catch (...) {
    failure = std::current_exception();
  }
  if (failed_rank < 0 && !failure) {
    window->comm_->damage_observers[window.get()] = [made = window.get()] { made->note_damage(); };
    if (window->comm_->damage()) window->note_damage();
    return window;
  }
  if (window->comm_->damage()) window->await_transfers();
  window->leave_service();
  if (failure) std::rethrow_exception(failure);
  fail(ErrorClass::no_mem, "rank ", failed_rank, " lacks the resources for its part of the window");
}

void Window::free() {
  if (open_epoch()) comm_->services().failures->catch_up();
  if (const char* epoch = comm_->damage() ? nullptr : open_epoch()) {
    fail(ErrorClass::rma_sync, "the window cannot be freed while ", epoch);
  }
  attributes.clear(*this);
  // Every failure has been reported by the call that ended its epoch.
  try {
    if (open_epoch()) require_whole();
    static_cast<void>(settle_together("to call MPI_Win_free"));
  } catch (const Error& error) {
    if (!is_loss(error)) throw;
  }
  comm_->damage_observers.erase(this);
  leave_service();
  origins_.clear();
  servers_.clear();
  exposed_memory_.reset();
  memory_.reset();
}

// Collective. A target could not hold back a direct access or one by RDMA, and only a flush tells
// an origin that a dynamic window has refused one. Among more ranks, flushes and a barrier take
// fewer messages.
bool Window::can_exchange_fences() {
  constexpr int most_ranks = 8;
  if (!has_remote_ranks_ || comm_->size() > most_ranks || flavor_ == Flavor::dynamic) return false;
  if (memory_->rdma() != Rdma::none) return false;
  return flavor_ == Flavor::created ||
         first_rank_with(*comm_, memory_->neighbours().size() > 1) < 0;
}

void Window::use_thread_if_needed() {
  if (uses_thread_ || !has_remote_ranks_ || !hints_.expects_locks()) return;
  comm_->progress().helper().add_window();
  uses_thread_ = true;
}

void Window::leave_service() {
  service_.dismiss(id_);
  if (std::exchange(uses_thread_, false)) comm_->progress().helper().drop_window();
}

void Window::change_hints(const Info& given) {
  hints_.change(given);
  use_thread_if_needed();
}

Segment Window::reachable_segment(int rank) const {
  if (flavor_ == Flavor::dynamic) {
    fail(ErrorClass::rma_flavor, "a dynamic window has no segments to query");
  }
  if (rank == null_process) {
    // The lowest rank that has memory, or rank 0 if none has.
    rank = 0;
    while (rank < comm_->size() && segment(rank).size == 0) ++rank;
    rank %= comm_->size();
  }
  Segment found = segment(rank);
  if (!found.is_direct()) found.size = 0;
  // Without gaps, even an empty segment has its place.
  if (found.size == 0 && hints_.allows_gaps()) found.base = nullptr;
  return found;
}

void Window::require_dynamic() const {
  if (flavor_ == Flavor::dynamic) return;
  fail(ErrorClass::rma_flavor, "the window was not made by MPI_Win_create_dynamic");
}

void Window::attach(const void* base, std::int64_t size) {
  require_dynamic();
  memory_->is_on_gpu |= lies_on_gpu(byte_buffer(base, size));
  attachments_.attach(base, size);
}

void Window::detach(const void* base) {
  require_dynamic();
  attachments_.detach(base);
}

Origin& Window::origin_for(int target) {
  const auto known = origins_.find(target);
  if (known != origins_.end()) return *known->second;
  return *origins_.emplace(target, make<Origin>(*this, target)).first->second;
}

Server& Window::server_of(int origin) {
  Ref<Server>& server = servers_[origin];
  if (!server) server = make<Server>(*this, origin);
  return *server;
}

const ExposedMemory& Window::exposed_memory() {
  if (exposed_memory_) return *exposed_memory_;
  return exposed_memory_.emplace(comm_->transport().worker, own_segment().base, own_segment().size);
}

std::string Window::label() const { return name.empty() ? "a window" : text("window ", name); }

Need Window::need_of(int rank, const char* action) const {
  return {text("on ", label(), ", waiting for rank ", rank, " ", action),
          {comm_->group().process(rank)}};
}

// Any rank may be the holder.
Need Window::need_of_lock(int rank) const {
  return {text("on ", label(), ", waiting for the lock at rank ", rank), comm_->group().members()};
}

}  // namespace tagline::rma

// Making and freeing windows, and their memory (MPI 5.0, 12.2).
#include "libmpi/support/info_arguments.hpp"
#include "libmpi/support/window_arguments.hpp"
#include "runtime/datatype/gpu_buffer.hpp"

using namespace tagline;
using rma::Flavor;
using rma::Window;

namespace {

void check_memory(const void* base, MPI_Aint size, bool is_given) {
  if (size < 0) fail(ErrorClass::size, "size ", size, " is negative");
  if (is_given && !base && size > 0) {
    fail(ErrorClass::base, "the base is a null pointer, but the size is ", size);
  }
}

int constant_of(Flavor flavor) {
  switch (flavor) {
    case Flavor::created: return MPI_WIN_FLAVOR_CREATE;
    case Flavor::allocated: return MPI_WIN_FLAVOR_ALLOCATE;
    case Flavor::shared: return MPI_WIN_FLAVOR_SHARED;
    default: return MPI_WIN_FLAVOR_DYNAMIC;
  }
}

// `baseptr` is only for the flavors that allocate.
int create(const MpiFunction& call, rma::OwnPart part, MPI_Info info, MPI_Comm comm, void* baseptr,
           MPI_Win* win) {
  return guarded(call, comm, [&](Comm& c) {
    MPI_Win& result = arg::out(win, "win");
    result = MPI_WIN_NULL;
    const bool allocates = part.flavor == Flavor::allocated || part.flavor == Flavor::shared;
    if (allocates) arg::not_null(baseptr, "baseptr");
    check_memory(part.base, part.size, !allocates);
    if (part.unit <= 0) fail(ErrorClass::disp, "disp_unit ", part.unit, " is not positive");
    part.is_on_gpu = !allocates && lies_on_gpu(byte_buffer(part.base, part.size));
    const Ref<Window> window = Window::create(arg::intracommunicator(c), part, arg::hints(info));
    window->exposed = {part.size, or_undefined<int>(part.unit), constant_of(part.flavor),
                       MPI_WIN_UNIFIED};
    if (allocates) *static_cast<void**>(baseptr) = window->own_segment().base;
    if (check::is_on)
      check::exposed(*window, allocates ? window->own_segment().base : part.base, part.size);
    result = Handles<Window>::publish(*window);
  });
}

template <class Unit>
int shared_query(const MpiFunction& call, MPI_Win win, int rank, MPI_Aint* size, Unit* disp_unit,
                 void* baseptr) {
  return guarded(call, win, [&](Window& window) {
    const rma::Segment segment = window.reachable_segment(arg::target(window, rank));
    arg::out(size, "size") = segment.size;
    arg::out(disp_unit, "disp_unit") = or_undefined<Unit>(segment.unit);
    arg::out(static_cast<void**>(baseptr), "baseptr") = segment.base;
  });
}

}  // namespace

int PMPI_Win_create(void* base, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm,
                    MPI_Win* win) {
  return create(fn::Win_create, {Flavor::created, base, size, disp_unit}, info, comm, nullptr, win);
}

int PMPI_Win_create_c(void* base, MPI_Aint size, MPI_Aint disp_unit, MPI_Info info, MPI_Comm comm,
                      MPI_Win* win) {
  return create(fn::Win_create_c, {Flavor::created, base, size, disp_unit}, info, comm, nullptr,
                win);
}

int PMPI_Win_allocate(MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void* baseptr,
                      MPI_Win* win) {
  return create(fn::Win_allocate, {Flavor::allocated, nullptr, size, disp_unit}, info, comm,
                baseptr, win);
}

int PMPI_Win_allocate_c(MPI_Aint size, MPI_Aint disp_unit, MPI_Info info, MPI_Comm comm,
                        void* baseptr, MPI_Win* win) {
  return create(fn::Win_allocate_c, {Flavor::allocated, nullptr, size, disp_unit}, info, comm,
                baseptr, win);
}

int PMPI_Win_allocate_shared(MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm,
                             void* baseptr, MPI_Win* win) {
  return create(fn::Win_allocate_shared, {Flavor::shared, nullptr, size, disp_unit}, info, comm,
                baseptr, win);
}

int PMPI_Win_allocate_shared_c(MPI_Aint size, MPI_Aint disp_unit, MPI_Info info, MPI_Comm comm,
                               void* baseptr, MPI_Win* win) {
  return create(fn::Win_allocate_shared_c, {Flavor::shared, nullptr, size, disp_unit}, info, comm,
                baseptr, win);
}

int PMPI_Win_create_dynamic(MPI_Info info, MPI_Comm comm, MPI_Win* win) {
  return create(fn::Win_create_dynamic, {Flavor::dynamic}, info, comm, nullptr, win);
}

int PMPI_Win_free(MPI_Win* win) {
  return guarded(fn::Win_free, [&](Call& call) {
    Window& window = Handles<Window>::get(arg::out(win, "win"));
    call.raise_on(&window);
    check::is_on ? check::free(window) : window.free();
    Handles<Window>::withdraw(window);
    *win = MPI_WIN_NULL;
  });
}

int PMPI_Win_shared_query(MPI_Win win, int rank, MPI_Aint* size, int* disp_unit, void* baseptr) {
  return shared_query(fn::Win_shared_query, win, rank, size, disp_unit, baseptr);
}

int PMPI_Win_shared_query_c(MPI_Win win, int rank, MPI_Aint* size, MPI_Aint* disp_unit,
                            void* baseptr) {
  return shared_query(fn::Win_shared_query_c, win, rank, size, disp_unit, baseptr);
}

int PMPI_Win_attach(MPI_Win win, void* base, MPI_Aint size) {
  return guarded(fn::Win_attach, win, [&](Window& window) {
    check_memory(base, size, true);
    window.attach(base, size);
    if (check::is_on) check::exposed(window, base, size);
  });
}

int PMPI_Win_detach(MPI_Win win, const void* base) {
  return guarded(fn::Win_detach, win, [&](Window& window) {
    window.detach(base);
    if (check::is_on) check::detached(window, base);
  });
}

PROFILING_ALIASES(rma_window);

// The one-sided communication calls (MPI 5.0, 12.3).
#include "runtime/rma/access.hpp"
#include "libmpi/support/datatype_arguments.hpp"
#include "libmpi/support/op_arguments.hpp"
#include "libmpi/support/request_arguments.hpp"
#include "libmpi/support/window_arguments.hpp"
#include "runtime/observe/observer.hpp"

using namespace tagline;
using rma::Window;

namespace {

// The arguments that name a local buffer, and those that name a target, unchecked.
struct Local {
  [[gnu::always_inline]] Buffer checked() const { return arg::buffer(base, count, type); }

  const void* base;
  MPI_Count count;
  MPI_Datatype type;
};

struct Target {
  [[gnu::always_inline]] rma::Place checked(const Window& window) const {
    // It has no base to check, so any address will do.
    const Buffer shape = arg::mapped_shape(this, count, type);
    return {arg::target(window, rank), displacement, shape.count, shape.type};
  }

  int rank;
  MPI_Aint displacement;
  MPI_Count count;
  MPI_Datatype type;
};

// Empty for the calls that have no request.
using RequestOut = std::optional<MPI_Request*>;

template <class Start>
[[gnu::always_inline]] inline int access(const MpiFunction& call, MPI_Win win, RequestOut request,
                                         const Start& start) {
  return guarded(call, win, [&](Window& window) {
    if (request) arg::out(*request, "request") = MPI_REQUEST_NULL;
    const Ref<Request> started = start(window);
    if (request) **request = publish_started(started);
  });
}

[[gnu::always_inline]] inline PredefinedOp accumulation(MPI_Op handle) {
  if (handle == MPI_SUM) return PredefinedOp::sum;  // By far the commonest.
  const Op& op = Handles<Op>::get(handle);
  if (!op.is_predefined()) fail(ErrorClass::op, "one-sided calls take only predefined operations");
  return op.which();
}

// The target of the calls that take one element.
[[gnu::always_inline]] inline rma::Place element_at(const Window& window, int rank,
                                                    MPI_Aint displacement, MPI_Datatype handle) {
  const Datatype& type = arg::datatype(handle);
  if (!type.is_predefined()) fail(ErrorClass::type, "the datatype must be a predefined one");
  return {arg::target(window, rank), displacement, 1, &type};
}

template <class Pointer>
Pointer element(Pointer address, const rma::Place& place, const char* name) {
  if (!address && place.rank != null_process) fail(ErrorClass::buffer, name, " is a null pointer");
  return address;
}

using AccessKind = observe::WindowAccess::Kind;

[[gnu::cold, gnu::noinline]] void announce_access(Window& window, bool has_request, AccessKind kind,
                                                  PredefinedOp op, Buffer data, Buffer result,
                                                  rma::Place place) {
  if (place.rank == null_process) return;
  observe::announce(window.comm(),
                    has_request ? observe::Form::nonblocking : observe::Form::blocking,
                    observe::WindowAccess{&window, kind, op, data, result, place});
}

Buffer element_buffer(const void* address, const rma::Place& place) {
  return located({const_cast<void*>(address), 1, place.type});
}

int put(const MpiFunction& call, const Local& origin, const Target& target, MPI_Win win,
        RequestOut request = {}) {
  return access(call, win, request, [&](Window& window) {
    const rma::Place place = target.checked(window);
    const Buffer data = origin.checked();
    if (rarely(observe::is_on))
      announce_access(window, request.has_value(), AccessKind::put, PredefinedOp::replace, data,
                      rma::no_buffer, place);
    return rma::put(window, data, place);
  });
}

int get(const MpiFunction& call, const Local& origin, const Target& target, MPI_Win win,
        RequestOut request = {}) {
  return access(call, win, request, [&](Window& window) {
    const rma::Place place = target.checked(window);
    const Buffer room = origin.checked();
    if (rarely(observe::is_on))
      announce_access(window, request.has_value(), AccessKind::get, PredefinedOp::no_op,
                      rma::no_buffer, room, place);
    return rma::get(window, room, place);
  });
}

int accumulate(const MpiFunction& call, const Local& origin, const Target& target, MPI_Op op,
               MPI_Win win, RequestOut request = {}) {
  return access(call, win, request, [&](Window& window) {
    if (op == MPI_NO_OP) fail(ErrorClass::op, "MPI_NO_OP can be used only in calls that fetch");
    const rma::Place place = target.checked(window);
    const Buffer data = origin.checked();
    const PredefinedOp which = accumulation(op);
    if (rarely(observe::is_on))
      announce_access(window, request.has_value(), AccessKind::accumulate, which, data,
                      rma::no_buffer, place);
    return rma::accumulate(window, which, data, rma::no_buffer, place);
  });
}

int get_accumulate(const MpiFunction& call, const Local& origin, const Local& result,
                   const Target& target, MPI_Op op, MPI_Win win, RequestOut request = {}) {
  return access(call, win, request, [&](Window& window) {
    const Buffer operand = op == MPI_NO_OP ? rma::no_buffer : origin.checked();
    const rma::Place place = target.checked(window);
    const Buffer room = result.checked();
    const PredefinedOp which = accumulation(op);
    if (rarely(observe::is_on))
      announce_access(window, request.has_value(), AccessKind::accumulate, which, operand, room,
                      place);
    return rma::accumulate(window, which, operand, room, place);
  });
}

[[gnu::noinline]] int fetch_and_op(const void* origin_addr, void* result_addr,
                                   MPI_Datatype datatype, int target_rank, MPI_Aint target_disp,
                                   MPI_Op op, MPI_Win win) {
  return guarded(fn::Fetch_and_op, win, [&](Window& window) {
    const rma::Place place = element_at(window, target_rank, target_disp, datatype);
    if (op != MPI_NO_OP) element(origin_addr, place, "origin_addr");
    const Buffer operand = op == MPI_NO_OP ? rma::no_buffer : element_buffer(origin_addr, place);
    const Buffer result = element_buffer(element(result_addr, place, "result_addr"), place);
    const PredefinedOp which = accumulation(op);
    if (rarely(observe::is_on))
      announce_access(window, false, AccessKind::accumulate, which, operand, result, place);
    rma::fetch_and_op(window, which, operand, result, place);
  });
}

}  // namespace

int PMPI_Put(const void* origin_addr, int origin_count, MPI_Datatype origin_datatype,
             int target_rank, MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype,
             MPI_Win win) {
  return put(fn::Put, {origin_addr, origin_count, origin_datatype},
             {target_rank, target_disp, target_count, target_datatype}, win);
}

int PMPI_Put_c(const void* origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype,
               int target_rank, MPI_Aint target_disp, MPI_Count target_count,
               MPI_Datatype target_datatype, MPI_Win win) {
  return put(fn::Put_c, {origin_addr, origin_count, origin_datatype},
             {target_rank, target_disp, target_count, target_datatype}, win);
}

int PMPI_Rput(const void* origin_addr, int origin_count, MPI_Datatype origin_datatype,
              int target_rank, MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype,
              MPI_Win win, MPI_Request* request) {
  return put(fn::Rput, {origin_addr, origin_count, origin_datatype},
             {target_rank, target_disp, target_count, target_datatype}, win, request);
}

int PMPI_Rput_c(const void* origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype,
                int target_rank, MPI_Aint target_disp, MPI_Count target_count,
                MPI_Datatype target_datatype, MPI_Win win, MPI_Request* request) {
  return put(fn::Rput_c, {origin_addr, origin_count, origin_datatype},
             {target_rank, target_disp, target_count, target_datatype}, win, request);
}

int PMPI_Get(void* origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
             MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win) {
  return get(fn::Get, {origin_addr, origin_count, origin_datatype},
             {target_rank, target_disp, target_count, target_datatype}, win);
}

int PMPI_Get_c(void* origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype,
               int target_rank, MPI_Aint target_disp, MPI_Count target_count,
               MPI_Datatype target_datatype, MPI_Win win) {
  return get(fn::Get_c, {origin_addr, origin_count, origin_datatype},
             {target_rank, target_disp, target_count, target_datatype}, win);
}

int PMPI_Rget(void* origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
              MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win,
              MPI_Request* request) {
  return get(fn::Rget, {origin_addr, origin_count, origin_datatype},
             {target_rank, target_disp, target_count, target_datatype}, win, request);
}

int PMPI_Rget_c(void* origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype,
                int target_rank, MPI_Aint target_disp, MPI_Count target_count,
                MPI_Datatype target_datatype, MPI_Win win, MPI_Request* request) {
  return get(fn::Rget_c, {origin_addr, origin_count, origin_datatype},
             {target_rank, target_disp, target_count, target_datatype}, win, request);
}

int PMPI_Accumulate(const void* origin_addr, int origin_count, MPI_Datatype origin_datatype,
                    int target_rank, MPI_Aint target_disp, int target_count,
                    MPI_Datatype target_datatype, MPI_Op op, MPI_Win win) {
  return accumulate(fn::Accumulate, {origin_addr, origin_count, origin_datatype},
                    {target_rank, target_disp, target_count, target_datatype}, op, win);
}

int PMPI_Accumulate_c(const void* origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype,
                      int target_rank, MPI_Aint target_disp, MPI_Count target_count,
                      MPI_Datatype target_datatype, MPI_Op op, MPI_Win win) {
  return accumulate(fn::Accumulate_c, {origin_addr, origin_count, origin_datatype},
                    {target_rank, target_disp, target_count, target_datatype}, op, win);
}

int PMPI_Raccumulate(const void* origin_addr, int origin_count, MPI_Datatype origin_datatype,
                     int target_rank, MPI_Aint target_disp, int target_count,
                     MPI_Datatype target_datatype, MPI_Op op, MPI_Win win, MPI_Request* request) {
  return accumulate(fn::Raccumulate, {origin_addr, origin_count, origin_datatype},
                    {target_rank, target_disp, target_count, target_datatype}, op, win, request);
}

int PMPI_Raccumulate_c(const void* origin_addr, MPI_Count origin_count,
                       MPI_Datatype origin_datatype, int target_rank, MPI_Aint target_disp,
                       MPI_Count target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win,
                       MPI_Request* request) {
  return accumulate(fn::Raccumulate_c, {origin_addr, origin_count, origin_datatype},
                    {target_rank, target_disp, target_count, target_datatype}, op, win, request);
}

int PMPI_Get_accumulate(const void* origin_addr, int origin_count, MPI_Datatype origin_datatype,
                        void* result_addr, int result_count, MPI_Datatype result_datatype,
                        int target_rank, MPI_Aint target_disp, int target_count,
                        MPI_Datatype target_datatype, MPI_Op op, MPI_Win win) {
  return get_accumulate(fn::Get_accumulate, {origin_addr, origin_count, origin_datatype},
                        {result_addr, result_count, result_datatype},
                        {target_rank, target_disp, target_count, target_datatype}, op, win);
}

int PMPI_Get_accumulate_c(const void* origin_addr, MPI_Count origin_count,
                          MPI_Datatype origin_datatype, void* result_addr, MPI_Count result_count,
                          MPI_Datatype result_datatype, int target_rank, MPI_Aint target_disp,
                          MPI_Count target_count, MPI_Datatype target_datatype, MPI_Op op,
                          MPI_Win win) {
  return get_accumulate(fn::Get_accumulate_c, {origin_addr, origin_count, origin_datatype},
                        {result_addr, result_count, result_datatype},
                        {target_rank, target_disp, target_count, target_datatype}, op, win);
}

int PMPI_Rget_accumulate(const void* origin_addr, int origin_count, MPI_Datatype origin_datatype,
                         void* result_addr, int result_count, MPI_Datatype result_datatype,
                         int target_rank, MPI_Aint target_disp, int target_count,
                         MPI_Datatype target_datatype, MPI_Op op, MPI_Win win,
                         MPI_Request* request) {
  return get_accumulate(fn::Rget_accumulate, {origin_addr, origin_count, origin_datatype},
                        {result_addr, result_count, result_datatype},
                        {target_rank, target_disp, target_count, target_datatype}, op, win,
                        request);
}

int PMPI_Rget_accumulate_c(const void* origin_addr, MPI_Count origin_count,
                           MPI_Datatype origin_datatype, void* result_addr, MPI_Count result_count,
                           MPI_Datatype result_datatype, int target_rank, MPI_Aint target_disp,
                           MPI_Count target_count, MPI_Datatype target_datatype, MPI_Op op,
                           MPI_Win win, MPI_Request* request) {
  return get_accumulate(fn::Rget_accumulate_c, {origin_addr, origin_count, origin_datatype},
                        {result_addr, result_count, result_datatype},
                        {target_rank, target_disp, target_count, target_datatype}, op, win,
                        request);
}

[[gnu::flatten]] int PMPI_Fetch_and_op(const void* origin_addr, void* result_addr,
                                       MPI_Datatype datatype, int target_rank, MPI_Aint target_disp,
                                       MPI_Op op, MPI_Win win) {
  const auto add = [&](const Window& window) __attribute__((always_inline)) {
    const Datatype* type = HandleTraits<Datatype>::cached(datatype);
    return usually(type && origin_addr && result_addr) && usually(window.has_rank(target_rank)) &&
           usually(window.is_locked_or_started(target_rank)) &&
           rma::try_fetch_and_op(window, PredefinedOp::sum, origin_addr, result_addr,
                                 {target_rank, target_disp, 1, type});
  };
  if (op == MPI_SUM && took_fast_path<Window, true>(win, add)) return MPI_SUCCESS;
  return fetch_and_op(origin_addr, result_addr, datatype, target_rank, target_disp, op, win);
}

int PMPI_Compare_and_swap(const void* origin_addr, const void* compare_addr, void* result_addr,
                          MPI_Datatype datatype, int target_rank, MPI_Aint target_disp,
                          MPI_Win win) {
  return guarded(fn::Compare_and_swap, win, [&](Window& window) {
    const rma::Place place = element_at(window, target_rank, target_disp, datatype);
    const Buffer replacement = element_buffer(element(origin_addr, place, "origin_addr"), place);
    const Buffer expected = element_buffer(element(compare_addr, place, "compare_addr"), place);
    const Buffer result = element_buffer(element(result_addr, place, "result_addr"), place);
    if (rarely(observe::is_on)) {
      announce_access(window, false, AccessKind::compare_and_swap, PredefinedOp::replace,
                      replacement, result, place);
    }
    rma::compare_and_swap(window, replacement, expected, result, place);
  });
}

PROFILING_ALIASES(rma_access);

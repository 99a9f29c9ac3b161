// Reduce, allreduce and the scans.
#include "libmpi/coll/arguments.hpp"
#include "libmpi/support/op_arguments.hpp"

using namespace tagline;
using coll::Exchange;
using coll::Kind;

namespace {

int reduce(const CallForm& form, const void* sendbuf, BufferArguments receive, MPI_Op op, int root,
           MPI_Comm comm) {
  return guarded(form.call(), comm, [&](Comm& c) {
    const Roles roles(c, root);
    const Buffer result = roles.is_root ? receive.checked() : coll::nothing();
    const bool is_given = roles.is_member && (!roles.is_root || sendbuf != MPI_IN_PLACE);
    const Buffer mine = is_given ? arg::buffer(sendbuf, receive.count, receive.type) : result;
    const Op* operation = roles.is_root || roles.is_member ? &arg::reduction(op) : nullptr;
    const Reducer reducer = operation ? Reducer(*operation, *mine.type) : Reducer();
    form.announce(c, [&] {
      return observe::Collective{
          Kind::reduce, roles.root, {mine, roles.is_member}, {result, roles.is_root},
          operation,    !is_given};
    });
    if (form.is_blocking() && coll::try_reduce(c, mine, result, reducer, roles.root)) return;
    form.launch(c, Kind::reduce, roles.root, {&mine.type->on_host(), operation},
                [=](Exchange& x) { return coll::reduce(x, mine, result, reducer, roles.root); });
  });
}

int reduce_for_all(const CallForm& form, Kind kind, const void* sendbuf, BufferArguments receive,
                   MPI_Op op, MPI_Comm comm) {
  return guarded(form.call(), comm, [&](Comm& c) {
    if (kind != Kind::allreduce) arg::intracommunicator(c);
    const bool is_in_place = sendbuf == MPI_IN_PLACE && !c.is_inter();
    const Buffer mine =
        arg::buffer(is_in_place ? receive.base : sendbuf, receive.count, receive.type);
    const bool has_no_result = kind == Kind::exscan && c.rank() == 0;
    const Buffer result = has_no_result ? coll::nothing() : receive.checked();
    const Op& operation = arg::reduction(op);
    const Reducer reducer(operation, *mine.type);
    form.announce(c, [&] {
      return observe::Collective{kind,       coll::no_root, {mine, true}, {result, !has_no_result},
                                 &operation, is_in_place};
    });
    if (form.is_blocking() &&
        (kind == Kind::allreduce ? coll::try_allreduce(c, mine, result, reducer)
                                 : coll::try_scan(c, kind, mine, result, reducer)))
      return;
    form.launch(c, kind, coll::no_root, {&mine.type->on_host(), &operation}, [=](Exchange& x) {
      if (kind == Kind::allreduce) return coll::allreduce(x, mine, result, reducer);
      return coll::scan(x, mine, result, reducer);
    });
  });
}

}  // namespace

int PMPI_Reduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                int root, MPI_Comm comm) {
  return reduce(CallForm::blocking(fn::Reduce), sendbuf, {recvbuf, count, datatype}, op, root,
                comm);
}

int PMPI_Reduce_c(const void* sendbuf, void* recvbuf, MPI_Count count, MPI_Datatype datatype,
                  MPI_Op op, int root, MPI_Comm comm) {
  return reduce(CallForm::blocking(fn::Reduce_c), sendbuf, {recvbuf, count, datatype}, op, root,
                comm);
}

int PMPI_Ireduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                 int root, MPI_Comm comm, MPI_Request* request) {
  return reduce(CallForm::nonblocking(fn::Ireduce, request), sendbuf, {recvbuf, count, datatype},
                op, root, comm);
}

int PMPI_Ireduce_c(const void* sendbuf, void* recvbuf, MPI_Count count, MPI_Datatype datatype,
                   MPI_Op op, int root, MPI_Comm comm, MPI_Request* request) {
  return reduce(CallForm::nonblocking(fn::Ireduce_c, request), sendbuf, {recvbuf, count, datatype},
                op, root, comm);
}

int PMPI_Reduce_init(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype,
                     MPI_Op op, int root, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return reduce(CallForm::persistent(fn::Reduce_init, info, request), sendbuf,
                {recvbuf, count, datatype}, op, root, comm);
}

int PMPI_Reduce_init_c(const void* sendbuf, void* recvbuf, MPI_Count count, MPI_Datatype datatype,
                       MPI_Op op, int root, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return reduce(CallForm::persistent(fn::Reduce_init_c, info, request), sendbuf,
                {recvbuf, count, datatype}, op, root, comm);
}

int PMPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                   MPI_Comm comm) {
  return reduce_for_all(CallForm::blocking(fn::Allreduce), Kind::allreduce, sendbuf,
                        {recvbuf, count, datatype}, op, comm);
}

int PMPI_Allreduce_c(const void* sendbuf, void* recvbuf, MPI_Count count, MPI_Datatype datatype,
                     MPI_Op op, MPI_Comm comm) {
  return reduce_for_all(CallForm::blocking(fn::Allreduce_c), Kind::allreduce, sendbuf,
                        {recvbuf, count, datatype}, op, comm);
}

int PMPI_Iallreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                    MPI_Comm comm, MPI_Request* request) {
  return reduce_for_all(CallForm::nonblocking(fn::Iallreduce, request), Kind::allreduce, sendbuf,
                        {recvbuf, count, datatype}, op, comm);
}

int PMPI_Iallreduce_c(const void* sendbuf, void* recvbuf, MPI_Count count, MPI_Datatype datatype,
                      MPI_Op op, MPI_Comm comm, MPI_Request* request) {
  return reduce_for_all(CallForm::nonblocking(fn::Iallreduce_c, request), Kind::allreduce, sendbuf,
                        {recvbuf, count, datatype}, op, comm);
}

int PMPI_Allreduce_init(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype,
                        MPI_Op op, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return reduce_for_all(CallForm::persistent(fn::Allreduce_init, info, request), Kind::allreduce,
                        sendbuf, {recvbuf, count, datatype}, op, comm);
}

int PMPI_Allreduce_init_c(const void* sendbuf, void* recvbuf, MPI_Count count,
                          MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Info info,
                          MPI_Request* request) {
  return reduce_for_all(CallForm::persistent(fn::Allreduce_init_c, info, request), Kind::allreduce,
                        sendbuf, {recvbuf, count, datatype}, op, comm);
}

int PMPI_Scan(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
              MPI_Comm comm) {
  return reduce_for_all(CallForm::blocking(fn::Scan), Kind::scan, sendbuf,
                        {recvbuf, count, datatype}, op, comm);
}

int PMPI_Scan_c(const void* sendbuf, void* recvbuf, MPI_Count count, MPI_Datatype datatype,
                MPI_Op op, MPI_Comm comm) {
  return reduce_for_all(CallForm::blocking(fn::Scan_c), Kind::scan, sendbuf,
                        {recvbuf, count, datatype}, op, comm);
}

int PMPI_Iscan(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
               MPI_Comm comm, MPI_Request* request) {
  return reduce_for_all(CallForm::nonblocking(fn::Iscan, request), Kind::scan, sendbuf,
                        {recvbuf, count, datatype}, op, comm);
}

int PMPI_Iscan_c(const void* sendbuf, void* recvbuf, MPI_Count count, MPI_Datatype datatype,
                 MPI_Op op, MPI_Comm comm, MPI_Request* request) {
  return reduce_for_all(CallForm::nonblocking(fn::Iscan_c, request), Kind::scan, sendbuf,
                        {recvbuf, count, datatype}, op, comm);
}

int PMPI_Scan_init(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                   MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return reduce_for_all(CallForm::persistent(fn::Scan_init, info, request), Kind::scan, sendbuf,
                        {recvbuf, count, datatype}, op, comm);
}

int PMPI_Scan_init_c(const void* sendbuf, void* recvbuf, MPI_Count count, MPI_Datatype datatype,
                     MPI_Op op, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return reduce_for_all(CallForm::persistent(fn::Scan_init_c, info, request), Kind::scan, sendbuf,
                        {recvbuf, count, datatype}, op, comm);
}

int PMPI_Exscan(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                MPI_Comm comm) {
  return reduce_for_all(CallForm::blocking(fn::Exscan), Kind::exscan, sendbuf,
                        {recvbuf, count, datatype}, op, comm);
}

int PMPI_Exscan_c(const void* sendbuf, void* recvbuf, MPI_Count count, MPI_Datatype datatype,
                  MPI_Op op, MPI_Comm comm) {
  return reduce_for_all(CallForm::blocking(fn::Exscan_c), Kind::exscan, sendbuf,
                        {recvbuf, count, datatype}, op, comm);
}

int PMPI_Iexscan(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                 MPI_Comm comm, MPI_Request* request) {
  return reduce_for_all(CallForm::nonblocking(fn::Iexscan, request), Kind::exscan, sendbuf,
                        {recvbuf, count, datatype}, op, comm);
}

int PMPI_Iexscan_c(const void* sendbuf, void* recvbuf, MPI_Count count, MPI_Datatype datatype,
                   MPI_Op op, MPI_Comm comm, MPI_Request* request) {
  return reduce_for_all(CallForm::nonblocking(fn::Iexscan_c, request), Kind::exscan, sendbuf,
                        {recvbuf, count, datatype}, op, comm);
}

int PMPI_Exscan_init(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype,
                     MPI_Op op, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return reduce_for_all(CallForm::persistent(fn::Exscan_init, info, request), Kind::exscan, sendbuf,
                        {recvbuf, count, datatype}, op, comm);
}

int PMPI_Exscan_init_c(const void* sendbuf, void* recvbuf, MPI_Count count, MPI_Datatype datatype,
                       MPI_Op op, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return reduce_for_all(CallForm::persistent(fn::Exscan_init_c, info, request), Kind::exscan,
                        sendbuf, {recvbuf, count, datatype}, op, comm);
}

PROFILING_ALIASES(coll_reduce);

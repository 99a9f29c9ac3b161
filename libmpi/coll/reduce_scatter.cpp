// Reduce-scatter.
#include "libmpi/coll/arguments.hpp"
#include "libmpi/support/op_arguments.hpp"

using namespace tagline;
using coll::Blocks;
using coll::Exchange;
using coll::Kind;

namespace {

// `count_of` gives a rank's count.
template <class CountOf>
int reduce_scatter(const CallForm& form, const void* sendbuf, void* recvbuf, CountOf count_of,
                   MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
  return guarded(form.call(), comm, [&](Comm& c) {
    const Buffer result = arg::buffer(recvbuf, count_of(c.rank()), datatype);
    const void* base = sendbuf == MPI_IN_PLACE && !c.is_inter() ? recvbuf : sendbuf;
    const bool is_on_gpu = lies_on_gpu({const_cast<void*>(base), 1, &result.type->on_host()});
    std::int64_t total = 0;
    const Blocks mine(c.size(), [&](int rank) {
      const std::int64_t first = total;
      if (__builtin_add_overflow(first, arg::count(count_of(rank)), &total)) {
        fail(ErrorClass::count, "the counts add up to more than can be addressed");
      }
      Buffer block = arg::mapped_shape(base, total, datatype).slice(first, total - first);
      if (is_on_gpu) block.type = &block.type->on_gpu();
      return block;
    });
    const Op& operation = arg::reduction(op);
    const Reducer reducer(operation, *result.type);
    form.announce(c, [&] {
      return observe::Collective{Kind::reduce_scatter, coll::no_root, {mine, c.size()},
                                 {result, true},       &operation,    sendbuf == MPI_IN_PLACE};
    });
    form.launch(c, Kind::reduce_scatter, coll::no_root, {&result.type->on_host(), &operation},
                [=](Exchange& x) { return coll::reduce_scatter(x, mine, result, reducer); });
  });
}

auto listed(IntegerArray counts) {
  return [counts](int rank) { return counts.at(rank, "recvcounts"); };
}

auto equal(MPI_Count count) {
  return [count](int /*rank*/) { return count; };
}

}  // namespace

int PMPI_Reduce_scatter(const void* sendbuf, void* recvbuf, const int recvcounts[],
                        MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
  return reduce_scatter(CallForm::blocking(fn::Reduce_scatter), sendbuf, recvbuf,
                        listed(recvcounts), datatype, op, comm);
}

int PMPI_Reduce_scatter_c(const void* sendbuf, void* recvbuf, const MPI_Count recvcounts[],
                          MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
  return reduce_scatter(CallForm::blocking(fn::Reduce_scatter_c), sendbuf, recvbuf,
                        listed(recvcounts), datatype, op, comm);
}

int PMPI_Ireduce_scatter(const void* sendbuf, void* recvbuf, const int recvcounts[],
                         MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Request* request) {
  return reduce_scatter(CallForm::nonblocking(fn::Ireduce_scatter, request), sendbuf, recvbuf,
                        listed(recvcounts), datatype, op, comm);
}

int PMPI_Ireduce_scatter_c(const void* sendbuf, void* recvbuf, const MPI_Count recvcounts[],
                           MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Request* request) {
  return reduce_scatter(CallForm::nonblocking(fn::Ireduce_scatter_c, request), sendbuf, recvbuf,
                        listed(recvcounts), datatype, op, comm);
}

int PMPI_Reduce_scatter_init(const void* sendbuf, void* recvbuf, const int recvcounts[],
                             MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Info info,
                             MPI_Request* request) {
  return reduce_scatter(CallForm::persistent(fn::Reduce_scatter_init, info, request), sendbuf,
                        recvbuf, listed(recvcounts), datatype, op, comm);
}

int PMPI_Reduce_scatter_init_c(const void* sendbuf, void* recvbuf, const MPI_Count recvcounts[],
                               MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Info info,
                               MPI_Request* request) {
  return reduce_scatter(CallForm::persistent(fn::Reduce_scatter_init_c, info, request), sendbuf,
                        recvbuf, listed(recvcounts), datatype, op, comm);
}

int PMPI_Reduce_scatter_block(const void* sendbuf, void* recvbuf, int recvcount,
                              MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
  return reduce_scatter(CallForm::blocking(fn::Reduce_scatter_block), sendbuf, recvbuf,
                        equal(recvcount), datatype, op, comm);
}

int PMPI_Reduce_scatter_block_c(const void* sendbuf, void* recvbuf, MPI_Count recvcount,
                                MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
  return reduce_scatter(CallForm::blocking(fn::Reduce_scatter_block_c), sendbuf, recvbuf,
                        equal(recvcount), datatype, op, comm);
}

int PMPI_Ireduce_scatter_block(const void* sendbuf, void* recvbuf, int recvcount,
                               MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                               MPI_Request* request) {
  return reduce_scatter(CallForm::nonblocking(fn::Ireduce_scatter_block, request), sendbuf, recvbuf,
                        equal(recvcount), datatype, op, comm);
}

int PMPI_Ireduce_scatter_block_c(const void* sendbuf, void* recvbuf, MPI_Count recvcount,
                                 MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                                 MPI_Request* request) {
  return reduce_scatter(CallForm::nonblocking(fn::Ireduce_scatter_block_c, request), sendbuf,
                        recvbuf, equal(recvcount), datatype, op, comm);
}

int PMPI_Reduce_scatter_block_init(const void* sendbuf, void* recvbuf, int recvcount,
                                   MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Info info,
                                   MPI_Request* request) {
  return reduce_scatter(CallForm::persistent(fn::Reduce_scatter_block_init, info, request), sendbuf,
                        recvbuf, equal(recvcount), datatype, op, comm);
}

int PMPI_Reduce_scatter_block_init_c(const void* sendbuf, void* recvbuf, MPI_Count recvcount,
                                     MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Info info,
                                     MPI_Request* request) {
  return reduce_scatter(CallForm::persistent(fn::Reduce_scatter_block_init_c, info, request),
                        sendbuf, recvbuf, equal(recvcount), datatype, op, comm);
}

PROFILING_ALIASES(coll_reduce_scatter);

// User-defined reduction operations, and local reduction.
#include "libmpi/support/user_op.hpp"
#include "runtime/coll/host_copy.hpp"

using namespace tagline;

namespace {

template <class Count>
int create_op(const MpiFunction& call, typename UserOp<Count>::Function* function, int commute,
              MPI_Op* op) {
  return guarded(call, [&] {
    MPI_Op& result = arg::out(op, "op");
    arg::not_null(function, "user_fn");
    result = Handles<Op>::publish(*make<UserOp<Count>>(function, commute != 0));
  });
}

void free_op(MPI_Op& handle) {
  const Op& op = Handles<Op>::get(handle);
  if (op.is_predefined()) fail(ErrorClass::op, op.name(), " is predefined and cannot be freed");
  Handles<Op>::withdraw(op);
  handle = MPI_OP_NULL;
}

int reduce_local(const MpiFunction& call, const void* inbuf, void* inoutbuf, MPI_Count count,
                 MPI_Datatype datatype, MPI_Op op) {
  return guarded(call, [&] {
    const Buffer in = arg::buffer(inbuf, count, datatype);
    const Buffer inout = arg::buffer(inoutbuf, count, datatype);
    if (inbuf == inoutbuf && inbuf != MPI_BOTTOM && in.bytes() > 0) {
      fail(ErrorClass::buffer, "inbuf and inoutbuf are the same buffer");
    }
    const Reducer reducer(arg::reduction(op), *in.type);
    const coll::HostCopy operand(in);
    const coll::HostCopy sum(inout);
    operand.fill();
    sum.fill();
    reducer(operand.buffer().base, sum.buffer().base, count);
    sum.write_back();
  });
}

}  // namespace

int PMPI_Op_create(MPI_User_function* user_fn, int commute, MPI_Op* op) {
  return create_op<int>(fn::Op_create, user_fn, commute, op);
}

int PMPI_Op_create_c(MPI_User_function_c* user_fn, int commute, MPI_Op* op) {
  return create_op<MPI_Count>(fn::Op_create_c, user_fn, commute, op);
}

int PMPI_Op_free(MPI_Op* op) {
  return guarded(fn::Op_free, [&] { free_op(arg::out(op, "op")); });
}

int PMPI_Op_commutative(MPI_Op op, int* commute) {
  return guarded(fn::Op_commutative, [&] {
    arg::out(commute, "commute") = Handles<Op>::get(op).is_commutative() ? 1 : 0;
  });
}

int PMPI_Reduce_local(const void* inbuf, void* inoutbuf, int count, MPI_Datatype datatype,
                      MPI_Op op) {
  return reduce_local(fn::Reduce_local, inbuf, inoutbuf, count, datatype, op);
}

int PMPI_Reduce_local_c(const void* inbuf, void* inoutbuf, MPI_Count count, MPI_Datatype datatype,
                        MPI_Op op) {
  return reduce_local(fn::Reduce_local_c, inbuf, inoutbuf, count, datatype, op);
}

PROFILING_ALIASES(coll_ops);

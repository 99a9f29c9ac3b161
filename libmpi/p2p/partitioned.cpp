// Partitioned communication.
#include "runtime/p2p/partitioned.hpp"

#include "libmpi/p2p/arguments.hpp"
#include "libmpi/support/info_arguments.hpp"

using namespace tagline;

namespace {

using MakeRequest = Ref<Request>(Comm&, const p2p::Partitions&, int, int);

int prepare(const MpiFunction& call, MakeRequest* make_request, const void* buf, int partitions,
            MPI_Count count, MPI_Datatype datatype, int peer, int tag, MPI_Comm comm, MPI_Info info,
            MPI_Request* request) {
  return guarded(call, comm, [&](Comm& c) {
    MPI_Request& result = arg::out(request, "request");
    arg::hints(info);
    if (partitions < 0) fail(ErrorClass::arg, "the number of partitions is negative: ", partitions);
    std::int64_t elements = 0;
    if (__builtin_mul_overflow(arg::count(count), partitions, &elements)) {
      fail(ErrorClass::count, partitions, " partitions of ", count, " elements are too many");
    }
    // Neither side may use a wildcard (MPI 5.0, 4.2.1).
    if (peer != MPI_PROC_NULL && !arg::is_peer(c, peer))
      arg::refuse_rank(c, ErrorClass::rank, "rank", peer);
    const Buffer all = arg::buffer(buf, elements, datatype);
    const int rank = arg::destination(c, peer);
    arg::send_tag(tag);
    if (observe::is_on && make_request == p2p::make_partitioned_send) {
      observe::announce(c, observe::Form::persistent, p2p::Outgoing{all, rank, tag},
                        observe::Mode::partitioned);
    } else if (observe::is_on) {
      observe::announce(c, observe::Form::persistent, p2p::Incoming{all, rank, tag},
                        observe::Mode::partitioned);
    }
    result = publish_persistent(make_request(c, {all, partitions}, rank, tag));
  });
}

}  // namespace

int PMPI_Psend_init(const void* buf, int partitions, TAGLINE_PARTITION_COUNT count,
                    MPI_Datatype datatype, int dest, int tag, MPI_Comm comm, MPI_Info info,
                    MPI_Request* request) {
  return prepare(fn::Psend_init, p2p::make_partitioned_send, buf, partitions, count, datatype, dest,
                 tag, comm, info, request);
}

int PMPI_Psend_init_c(const void* buf, int partitions, MPI_Count count, MPI_Datatype datatype,
                      int dest, int tag, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return prepare(fn::Psend_init_c, p2p::make_partitioned_send, buf, partitions, count, datatype,
                 dest, tag, comm, info, request);
}

int PMPI_Precv_init(void* buf, int partitions, TAGLINE_PARTITION_COUNT count, MPI_Datatype datatype,
                    int source, int tag, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return prepare(fn::Precv_init, p2p::make_partitioned_receive, buf, partitions, count, datatype,
                 source, tag, comm, info, request);
}

int PMPI_Precv_init_c(void* buf, int partitions, MPI_Count count, MPI_Datatype datatype, int source,
                      int tag, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return prepare(fn::Precv_init_c, p2p::make_partitioned_receive, buf, partitions, count, datatype,
                 source, tag, comm, info, request);
}

int PMPI_Pready(int partition, MPI_Request request) {
  return guarded(fn::Pready, [&](Call& call) {
    p2p::mark_ready(arg::request(call, request), partition, partition);
  });
}

int PMPI_Pready_range(int partition_low, int partition_high, MPI_Request request) {
  return guarded(fn::Pready_range, [&](Call& call) {
    Request& send = arg::request(call, request);
    if (partition_low > partition_high)
      fail(ErrorClass::arg, "the range from ", partition_low, " to ", partition_high, " falls");
    p2p::mark_ready(send, partition_low, partition_high);
  });
}

int PMPI_Pready_list(int length, const int array_of_partitions[], MPI_Request request) {
  return guarded(fn::Pready_list, [&](Call& call) {
    Request& send = arg::request(call, request);
    for (const int partition : arg::array(array_of_partitions, length, "array_of_partitions")) {
      p2p::mark_ready(send, partition, partition);
    }
  });
}

int PMPI_Parrived(MPI_Request request, int partition, int* flag) {
  return guarded(fn::Parrived, [&](Call& call) {
    const bool is_there =
        request == MPI_REQUEST_NULL || p2p::has_arrived(arg::request(call, request), partition);
    arg::out(flag, "flag") = is_there ? 1 : 0;
  });
}

PROFILING_ALIASES(p2p_partitioned);

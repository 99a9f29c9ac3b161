// Reading and writing statuses.
#include "libmpi/support/datatype_arguments.hpp"
#include "libmpi/support/request_arguments.hpp"

using namespace tagline;

namespace {

template <class Count>
int get_count(const MpiFunction& call, const MPI_Status* status, MPI_Datatype datatype,
              Count* count) {
  return guarded(call, [&] {
    const std::int64_t bytes = abi::status_bytes(arg::status(status));
    const std::int64_t size = arg::mapped_type(datatype).size();
    Count& result = arg::out(count, "count");
    if (size == 1) {
      result = or_undefined<Count>(bytes);
    } else if (size == 0) {
      result = bytes == 0 ? 0 : MPI_UNDEFINED;
    } else {
      result = bytes % size == 0 ? or_undefined<Count>(bytes / size) : MPI_UNDEFINED;
    }
  });
}

}  // namespace

int PMPI_Get_count(const MPI_Status* status, MPI_Datatype datatype, int* count) {
  return get_count(fn::Get_count, status, datatype, count);
}

int PMPI_Get_count_c(const MPI_Status* status, MPI_Datatype datatype, MPI_Count* count) {
  return get_count(fn::Get_count_c, status, datatype, count);
}

int PMPI_Status_get_source(const MPI_Status* status, int* source) {
  return guarded_at_any_time(fn::Status_get_source,
                             [&] { arg::out(source, "source") = arg::status(status).MPI_SOURCE; });
}

int PMPI_Status_set_source(MPI_Status* status, int source) {
  return guarded_at_any_time(fn::Status_set_source,
                             [&] { arg::status(status).MPI_SOURCE = source; });
}

int PMPI_Status_get_tag(const MPI_Status* status, int* tag) {
  return guarded_at_any_time(fn::Status_get_tag,
                             [&] { arg::out(tag, "tag") = arg::status(status).MPI_TAG; });
}

int PMPI_Status_set_tag(MPI_Status* status, int tag) {
  return guarded_at_any_time(fn::Status_set_tag, [&] { arg::status(status).MPI_TAG = tag; });
}

int PMPI_Status_get_error(const MPI_Status* status, int* error) {
  return guarded_at_any_time(fn::Status_get_error,
                             [&] { arg::out(error, "error") = arg::status(status).MPI_ERROR; });
}

int PMPI_Status_set_error(MPI_Status* status, int error) {
  return guarded_at_any_time(fn::Status_set_error, [&] { arg::status(status).MPI_ERROR = error; });
}

int PMPI_Test_cancelled(const MPI_Status* status, int* flag) {
  return guarded_at_any_time(fn::Test_cancelled, [&] {
    arg::out(flag, "flag") = abi::status_cancelled(arg::status(status)) ? 1 : 0;
  });
}

int PMPI_Status_set_cancelled(MPI_Status* status, int flag) {
  return guarded_at_any_time(fn::Status_set_cancelled,
                             [&] { abi::set_status_cancelled(arg::status(status), flag != 0); });
}

PROFILING_ALIASES(p2p_status);

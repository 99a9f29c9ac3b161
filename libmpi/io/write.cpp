// The calls that write files.
#include "libmpi/io/access.hpp"

using namespace tagline;

namespace {

using enum io::Positioning;
using enum io::Coordination;

constexpr io::Access write_at{io::Direction::write, explicit_offset, independent};
constexpr io::Access write_at_all{io::Direction::write, explicit_offset, collective};
constexpr io::Access write_next{io::Direction::write, individual, independent};
constexpr io::Access write_all{io::Direction::write, individual, collective};
constexpr io::Access write_shared{io::Direction::write, shared, independent};
constexpr io::Access write_ordered{io::Direction::write, shared, collective};

}  // namespace

int PMPI_File_write_at(MPI_File fh, MPI_Offset offset, const void* buf, int count,
                       MPI_Datatype datatype, MPI_Status* status) {
  return access_file(fn::File_write_at, fh, write_at, {buf, count, datatype, offset}, status);
}

int PMPI_File_write_at_c(MPI_File fh, MPI_Offset offset, const void* buf, MPI_Count count,
                         MPI_Datatype datatype, MPI_Status* status) {
  return access_file(fn::File_write_at_c, fh, write_at, {buf, count, datatype, offset}, status);
}

int PMPI_File_iwrite_at(MPI_File fh, MPI_Offset offset, const void* buf, int count,
                        MPI_Datatype datatype, MPI_Request* request) {
  return start_file_access(fn::File_iwrite_at, fh, write_at, {buf, count, datatype, offset},
                           request);
}

int PMPI_File_iwrite_at_c(MPI_File fh, MPI_Offset offset, const void* buf, MPI_Count count,
                          MPI_Datatype datatype, MPI_Request* request) {
  return start_file_access(fn::File_iwrite_at_c, fh, write_at, {buf, count, datatype, offset},
                           request);
}

int PMPI_File_write_at_all(MPI_File fh, MPI_Offset offset, const void* buf, int count,
                           MPI_Datatype datatype, MPI_Status* status) {
  return access_file(fn::File_write_at_all, fh, write_at_all, {buf, count, datatype, offset},
                     status);
}

int PMPI_File_write_at_all_c(MPI_File fh, MPI_Offset offset, const void* buf, MPI_Count count,
                             MPI_Datatype datatype, MPI_Status* status) {
  return access_file(fn::File_write_at_all_c, fh, write_at_all, {buf, count, datatype, offset},
                     status);
}

int PMPI_File_iwrite_at_all(MPI_File fh, MPI_Offset offset, const void* buf, int count,
                            MPI_Datatype datatype, MPI_Request* request) {
  return start_file_access(fn::File_iwrite_at_all, fh, write_at_all, {buf, count, datatype, offset},
                           request);
}

int PMPI_File_iwrite_at_all_c(MPI_File fh, MPI_Offset offset, const void* buf, MPI_Count count,
                              MPI_Datatype datatype, MPI_Request* request) {
  return start_file_access(fn::File_iwrite_at_all_c, fh, write_at_all,
                           {buf, count, datatype, offset}, request);
}

int PMPI_File_write_at_all_begin(MPI_File fh, MPI_Offset offset, const void* buf, int count,
                                 MPI_Datatype datatype) {
  return begin_file_access(fn::File_write_at_all_begin, fh, write_at_all,
                           {buf, count, datatype, offset});
}

int PMPI_File_write_at_all_begin_c(MPI_File fh, MPI_Offset offset, const void* buf, MPI_Count count,
                                   MPI_Datatype datatype) {
  return begin_file_access(fn::File_write_at_all_begin_c, fh, write_at_all,
                           {buf, count, datatype, offset});
}

int PMPI_File_write_at_all_end(MPI_File fh, const void* /*buf*/, MPI_Status* status) {
  return end_file_access(fn::File_write_at_all_end, fh, write_at_all, status);
}

int PMPI_File_write(MPI_File fh, const void* buf, int count, MPI_Datatype datatype,
                    MPI_Status* status) {
  return access_file(fn::File_write, fh, write_next, {buf, count, datatype}, status);
}

int PMPI_File_write_c(MPI_File fh, const void* buf, MPI_Count count, MPI_Datatype datatype,
                      MPI_Status* status) {
  return access_file(fn::File_write_c, fh, write_next, {buf, count, datatype}, status);
}

int PMPI_File_iwrite(MPI_File fh, const void* buf, int count, MPI_Datatype datatype,
                     MPI_Request* request) {
  return start_file_access(fn::File_iwrite, fh, write_next, {buf, count, datatype}, request);
}

int PMPI_File_iwrite_c(MPI_File fh, const void* buf, MPI_Count count, MPI_Datatype datatype,
                       MPI_Request* request) {
  return start_file_access(fn::File_iwrite_c, fh, write_next, {buf, count, datatype}, request);
}

int PMPI_File_write_all(MPI_File fh, const void* buf, int count, MPI_Datatype datatype,
                        MPI_Status* status) {
  return access_file(fn::File_write_all, fh, write_all, {buf, count, datatype}, status);
}

int PMPI_File_write_all_c(MPI_File fh, const void* buf, MPI_Count count, MPI_Datatype datatype,
                          MPI_Status* status) {
  return access_file(fn::File_write_all_c, fh, write_all, {buf, count, datatype}, status);
}

int PMPI_File_iwrite_all(MPI_File fh, const void* buf, int count, MPI_Datatype datatype,
                         MPI_Request* request) {
  return start_file_access(fn::File_iwrite_all, fh, write_all, {buf, count, datatype}, request);
}

int PMPI_File_iwrite_all_c(MPI_File fh, const void* buf, MPI_Count count, MPI_Datatype datatype,
                           MPI_Request* request) {
  return start_file_access(fn::File_iwrite_all_c, fh, write_all, {buf, count, datatype}, request);
}

int PMPI_File_write_all_begin(MPI_File fh, const void* buf, int count, MPI_Datatype datatype) {
  return begin_file_access(fn::File_write_all_begin, fh, write_all, {buf, count, datatype});
}

int PMPI_File_write_all_begin_c(MPI_File fh, const void* buf, MPI_Count count,
                                MPI_Datatype datatype) {
  return begin_file_access(fn::File_write_all_begin_c, fh, write_all, {buf, count, datatype});
}

int PMPI_File_write_all_end(MPI_File fh, const void* /*buf*/, MPI_Status* status) {
  return end_file_access(fn::File_write_all_end, fh, write_all, status);
}

int PMPI_File_write_shared(MPI_File fh, const void* buf, int count, MPI_Datatype datatype,
                           MPI_Status* status) {
  return access_file(fn::File_write_shared, fh, write_shared, {buf, count, datatype}, status);
}

int PMPI_File_write_shared_c(MPI_File fh, const void* buf, MPI_Count count, MPI_Datatype datatype,
                             MPI_Status* status) {
  return access_file(fn::File_write_shared_c, fh, write_shared, {buf, count, datatype}, status);
}

int PMPI_File_iwrite_shared(MPI_File fh, const void* buf, int count, MPI_Datatype datatype,
                            MPI_Request* request) {
  return start_file_access(fn::File_iwrite_shared, fh, write_shared, {buf, count, datatype},
                           request);
}

int PMPI_File_iwrite_shared_c(MPI_File fh, const void* buf, MPI_Count count, MPI_Datatype datatype,
                              MPI_Request* request) {
  return start_file_access(fn::File_iwrite_shared_c, fh, write_shared, {buf, count, datatype},
                           request);
}

int PMPI_File_write_ordered(MPI_File fh, const void* buf, int count, MPI_Datatype datatype,
                            MPI_Status* status) {
  return access_file(fn::File_write_ordered, fh, write_ordered, {buf, count, datatype}, status);
}

int PMPI_File_write_ordered_c(MPI_File fh, const void* buf, MPI_Count count, MPI_Datatype datatype,
                              MPI_Status* status) {
  return access_file(fn::File_write_ordered_c, fh, write_ordered, {buf, count, datatype}, status);
}

int PMPI_File_write_ordered_begin(MPI_File fh, const void* buf, int count, MPI_Datatype datatype) {
  return begin_file_access(fn::File_write_ordered_begin, fh, write_ordered, {buf, count, datatype});
}

int PMPI_File_write_ordered_begin_c(MPI_File fh, const void* buf, MPI_Count count,
                                    MPI_Datatype datatype) {
  return begin_file_access(fn::File_write_ordered_begin_c, fh, write_ordered,
                           {buf, count, datatype});
}

int PMPI_File_write_ordered_end(MPI_File fh, const void* /*buf*/, MPI_Status* status) {
  return end_file_access(fn::File_write_ordered_end, fh, write_ordered, status);
}

PROFILING_ALIASES(io_write);

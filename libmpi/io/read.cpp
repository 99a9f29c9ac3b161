// The calls that read files.
#include "libmpi/io/access.hpp"

using namespace tagline;

namespace {

using enum io::Positioning;
using enum io::Coordination;

constexpr io::Access read_at{io::Direction::read, explicit_offset, independent};
constexpr io::Access read_at_all{io::Direction::read, explicit_offset, collective};
constexpr io::Access read_next{io::Direction::read, individual, independent};
constexpr io::Access read_all{io::Direction::read, individual, collective};
constexpr io::Access read_shared{io::Direction::read, shared, independent};
constexpr io::Access read_ordered{io::Direction::read, shared, collective};

}  // namespace

int PMPI_File_read_at(MPI_File fh, MPI_Offset offset, void* buf, int count, MPI_Datatype datatype,
                      MPI_Status* status) {
  return access_file(fn::File_read_at, fh, read_at, {buf, count, datatype, offset}, status);
}

int PMPI_File_read_at_c(MPI_File fh, MPI_Offset offset, void* buf, MPI_Count count,
                        MPI_Datatype datatype, MPI_Status* status) {
  return access_file(fn::File_read_at_c, fh, read_at, {buf, count, datatype, offset}, status);
}

int PMPI_File_iread_at(MPI_File fh, MPI_Offset offset, void* buf, int count, MPI_Datatype datatype,
                       MPI_Request* request) {
  return start_file_access(fn::File_iread_at, fh, read_at, {buf, count, datatype, offset}, request);
}

int PMPI_File_iread_at_c(MPI_File fh, MPI_Offset offset, void* buf, MPI_Count count,
                         MPI_Datatype datatype, MPI_Request* request) {
  return start_file_access(fn::File_iread_at_c, fh, read_at, {buf, count, datatype, offset},
                           request);
}

int PMPI_File_read_at_all(MPI_File fh, MPI_Offset offset, void* buf, int count,
                          MPI_Datatype datatype, MPI_Status* status) {
  return access_file(fn::File_read_at_all, fh, read_at_all, {buf, count, datatype, offset}, status);
}

int PMPI_File_read_at_all_c(MPI_File fh, MPI_Offset offset, void* buf, MPI_Count count,
                            MPI_Datatype datatype, MPI_Status* status) {
  return access_file(fn::File_read_at_all_c, fh, read_at_all, {buf, count, datatype, offset},
                     status);
}

int PMPI_File_iread_at_all(MPI_File fh, MPI_Offset offset, void* buf, int count,
                           MPI_Datatype datatype, MPI_Request* request) {
  return start_file_access(fn::File_iread_at_all, fh, read_at_all, {buf, count, datatype, offset},
                           request);
}

int PMPI_File_iread_at_all_c(MPI_File fh, MPI_Offset offset, void* buf, MPI_Count count,
                             MPI_Datatype datatype, MPI_Request* request) {
  return start_file_access(fn::File_iread_at_all_c, fh, read_at_all, {buf, count, datatype, offset},
                           request);
}

int PMPI_File_read_at_all_begin(MPI_File fh, MPI_Offset offset, void* buf, int count,
                                MPI_Datatype datatype) {
  return begin_file_access(fn::File_read_at_all_begin, fh, read_at_all,
                           {buf, count, datatype, offset});
}

int PMPI_File_read_at_all_begin_c(MPI_File fh, MPI_Offset offset, void* buf, MPI_Count count,
                                  MPI_Datatype datatype) {
  return begin_file_access(fn::File_read_at_all_begin_c, fh, read_at_all,
                           {buf, count, datatype, offset});
}

int PMPI_File_read_at_all_end(MPI_File fh, void* /*buf*/, MPI_Status* status) {
  return end_file_access(fn::File_read_at_all_end, fh, read_at_all, status);
}

int PMPI_File_read(MPI_File fh, void* buf, int count, MPI_Datatype datatype, MPI_Status* status) {
  return access_file(fn::File_read, fh, read_next, {buf, count, datatype}, status);
}

int PMPI_File_read_c(MPI_File fh, void* buf, MPI_Count count, MPI_Datatype datatype,
                     MPI_Status* status) {
  return access_file(fn::File_read_c, fh, read_next, {buf, count, datatype}, status);
}

int PMPI_File_iread(MPI_File fh, void* buf, int count, MPI_Datatype datatype,
                    MPI_Request* request) {
  return start_file_access(fn::File_iread, fh, read_next, {buf, count, datatype}, request);
}

int PMPI_File_iread_c(MPI_File fh, void* buf, MPI_Count count, MPI_Datatype datatype,
                      MPI_Request* request) {
  return start_file_access(fn::File_iread_c, fh, read_next, {buf, count, datatype}, request);
}

int PMPI_File_read_all(MPI_File fh, void* buf, int count, MPI_Datatype datatype,
                       MPI_Status* status) {
  return access_file(fn::File_read_all, fh, read_all, {buf, count, datatype}, status);
}

int PMPI_File_read_all_c(MPI_File fh, void* buf, MPI_Count count, MPI_Datatype datatype,
                         MPI_Status* status) {
  return access_file(fn::File_read_all_c, fh, read_all, {buf, count, datatype}, status);
}

int PMPI_File_iread_all(MPI_File fh, void* buf, int count, MPI_Datatype datatype,
                        MPI_Request* request) {
  return start_file_access(fn::File_iread_all, fh, read_all, {buf, count, datatype}, request);
}

int PMPI_File_iread_all_c(MPI_File fh, void* buf, MPI_Count count, MPI_Datatype datatype,
                          MPI_Request* request) {
  return start_file_access(fn::File_iread_all_c, fh, read_all, {buf, count, datatype}, request);
}

int PMPI_File_read_all_begin(MPI_File fh, void* buf, int count, MPI_Datatype datatype) {
  return begin_file_access(fn::File_read_all_begin, fh, read_all, {buf, count, datatype});
}

int PMPI_File_read_all_begin_c(MPI_File fh, void* buf, MPI_Count count, MPI_Datatype datatype) {
  return begin_file_access(fn::File_read_all_begin_c, fh, read_all, {buf, count, datatype});
}

int PMPI_File_read_all_end(MPI_File fh, void* /*buf*/, MPI_Status* status) {
  return end_file_access(fn::File_read_all_end, fh, read_all, status);
}

int PMPI_File_read_shared(MPI_File fh, void* buf, int count, MPI_Datatype datatype,
                          MPI_Status* status) {
  return access_file(fn::File_read_shared, fh, read_shared, {buf, count, datatype}, status);
}

int PMPI_File_read_shared_c(MPI_File fh, void* buf, MPI_Count count, MPI_Datatype datatype,
                            MPI_Status* status) {
  return access_file(fn::File_read_shared_c, fh, read_shared, {buf, count, datatype}, status);
}

int PMPI_File_iread_shared(MPI_File fh, void* buf, int count, MPI_Datatype datatype,
                           MPI_Request* request) {
  return start_file_access(fn::File_iread_shared, fh, read_shared, {buf, count, datatype}, request);
}

int PMPI_File_iread_shared_c(MPI_File fh, void* buf, MPI_Count count, MPI_Datatype datatype,
                             MPI_Request* request) {
  return start_file_access(fn::File_iread_shared_c, fh, read_shared, {buf, count, datatype},
                           request);
}

int PMPI_File_read_ordered(MPI_File fh, void* buf, int count, MPI_Datatype datatype,
                           MPI_Status* status) {
  return access_file(fn::File_read_ordered, fh, read_ordered, {buf, count, datatype}, status);
}

int PMPI_File_read_ordered_c(MPI_File fh, void* buf, MPI_Count count, MPI_Datatype datatype,
                             MPI_Status* status) {
  return access_file(fn::File_read_ordered_c, fh, read_ordered, {buf, count, datatype}, status);
}

int PMPI_File_read_ordered_begin(MPI_File fh, void* buf, int count, MPI_Datatype datatype) {
  return begin_file_access(fn::File_read_ordered_begin, fh, read_ordered, {buf, count, datatype});
}

int PMPI_File_read_ordered_begin_c(MPI_File fh, void* buf, MPI_Count count, MPI_Datatype datatype) {
  return begin_file_access(fn::File_read_ordered_begin_c, fh, read_ordered, {buf, count, datatype});
}

int PMPI_File_read_ordered_end(MPI_File fh, void* /*buf*/, MPI_Status* status) {
  return end_file_access(fn::File_read_ordered_end, fh, read_ordered, status);
}

PROFILING_ALIASES(io_read);

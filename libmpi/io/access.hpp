// The bodies that all reads and writes of files share.
#pragma once

#include "libmpi/support/guard.hpp"
#include "runtime/io/access.hpp"

namespace tagline {

struct FileData {
  const void* buf;
  MPI_Count count;
  MPI_Datatype datatype;
  MPI_Offset offset = 0;
};

int access_file(const MpiFunction& call, MPI_File fh, io::Access access, FileData data,
                MPI_Status* status);
int start_file_access(const MpiFunction& call, MPI_File fh, io::Access access, FileData data,
                      MPI_Request* request);
int begin_file_access(const MpiFunction& call, MPI_File fh, io::Access access, FileData data);
int end_file_access(const MpiFunction& call, MPI_File fh, io::Access access, MPI_Status* status);

}  // namespace tagline

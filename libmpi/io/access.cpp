#include "libmpi/io/access.hpp"

#include "libmpi/support/datatype_arguments.hpp"
#include "libmpi/support/file_arguments.hpp"
#include "libmpi/support/request_arguments.hpp"
#include "runtime/observe/observer.hpp"

namespace tagline {
namespace {

Buffer buffer_of(io::File& file, io::Access access, const FileData& data,
                 observe::Form form = observe::Form::blocking) {
  const Buffer buffer = arg::buffer(data.buf, data.count, data.datatype);
  if (observe::is_on) {
    observe::announce(file.comm(), form,
                      observe::FileAccess{&file, access.direction == io::Direction::write, buffer});
  }
  return buffer;
}

}  // namespace

int access_file(const MpiFunction& call, MPI_File fh, io::Access access, FileData data,
                MPI_Status* status) {
  return guarded_file(call, fh, [&](io::File& file) {
    std::optional<StatusOut> result;
    const Ref<Request> started = io::start_access(file, access, data.offset, [&] {
      result.emplace(status);
      return buffer_of(file, access, data);
    });
    if (result) io::finish_access(file, *started, *result);
  });
}

int start_file_access(const MpiFunction& call, MPI_File fh, io::Access access, FileData data,
                      MPI_Request* request) {
  return guarded_file(call, fh, [&](io::File& file) {
    const Ref<Request> started = io::start_access(file, access, data.offset, [&] {
      arg::out(request, "request") = MPI_REQUEST_NULL;
      return buffer_of(file, access, data, observe::Form::nonblocking);
    });
    *request = publish_started(started);
  });
}

int begin_file_access(const MpiFunction& call, MPI_File fh, io::Access access, FileData data) {
  return guarded_file(call, fh, [&](io::File& file) {
    io::begin_access(file, access, data.offset, [&] { return buffer_of(file, access, data); });
  });
}

int end_file_access(const MpiFunction& call, MPI_File fh, io::Access access, MPI_Status* status) {
  return guarded_file(call, fh, [&](io::File& file) {
    StatusOut result(status);
    io::end_access(file, access, result);
  });
}

}  // namespace tagline

// Opening, closing and managing files, their pointers and their error handlers.
#include "libmpi/support/comm_arguments.hpp"
#include "libmpi/support/error_handlers.hpp"
#include "libmpi/support/file_arguments.hpp"
#include "libmpi/support/group_arguments.hpp"
#include "libmpi/support/info_arguments.hpp"
#include "libmpi/support/process_state.hpp"
#include "libmpi/support/start_info.hpp"

using namespace tagline;
using io::File;

namespace {

io::Mode mode_of(int amode) {
  const auto has = [&](int flags) { return (amode & flags) != 0; };
  const auto refuse = [&](const char* reason) {
    fail(ErrorClass::amode, "access mode ", amode, " ", reason);
  };
  const int direction = amode & (MPI_MODE_RDONLY | MPI_MODE_WRONLY | MPI_MODE_RDWR);
  if (has(~(direction | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE |
            MPI_MODE_UNIQUE_OPEN | MPI_MODE_SEQUENTIAL | MPI_MODE_APPEND))) {
    refuse("has bits that are no MPI_MODE_* flag of files");
  }
  if (direction != MPI_MODE_RDONLY && direction != MPI_MODE_WRONLY && direction != MPI_MODE_RDWR) {
    refuse("needs exactly one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR");
  }
  if (has(MPI_MODE_RDONLY) && has(MPI_MODE_CREATE | MPI_MODE_EXCL)) {
    refuse("joins MPI_MODE_RDONLY with MPI_MODE_CREATE or MPI_MODE_EXCL");
  }
  if (has(MPI_MODE_RDWR) && has(MPI_MODE_SEQUENTIAL)) {
    refuse("joins MPI_MODE_RDWR with MPI_MODE_SEQUENTIAL");
  }
  return {.amode = amode,
          .reads = !has(MPI_MODE_WRONLY),
          .writes = !has(MPI_MODE_RDONLY),
          .creates = has(MPI_MODE_CREATE),
          .is_exclusive = has(MPI_MODE_EXCL),
          .appends = has(MPI_MODE_APPEND),
          .deletes_on_close = has(MPI_MODE_DELETE_ON_CLOSE),
          .is_sequential = has(MPI_MODE_SEQUENTIAL)};
}

io::Whence whence_of(int whence) {
  if (whence == MPI_SEEK_SET) return io::Whence::start;
  if (whence == MPI_SEEK_CUR) return io::Whence::current;
  if (whence == MPI_SEEK_END) return io::Whence::end;
  fail(ErrorClass::arg, "whence ", whence, " is not MPI_SEEK_SET, MPI_SEEK_CUR or MPI_SEEK_END");
}

// For the calls that take MPI_FILE_NULL too.
int with_error_target(const MpiFunction& function, MPI_File fh,
                      FunctionRef<void(ErrorTarget&)> body) {
  return guarded_null_file(
      function, [&](Call& call) { body(fh == MPI_FILE_NULL ? null_file() : open_file(call, fh)); });
}

template <class T, class Query>
int answer(const MpiFunction& call, MPI_File fh, T* result, const char* name, const Query& query) {
  return guarded_file(call, fh, [&](File& file) {
    T& out = arg::out(result, name);
    out = query(file);
  });
}

}  // namespace

int PMPI_File_open(MPI_Comm comm, const char* filename, int amode, MPI_Info info, MPI_File* fh) {
  return guarded_null_file(fn::File_open, [&](Call& /*call*/) {
    if (fh) *fh = MPI_FILE_NULL;
    const Ref<Comm> ranks = &arg::intracommunicator(Handles<Comm>::get(comm));
    const auto file = make<File>(*ranks, [&] {
      arg::out(fh, "fh");
      return io::Opening{io::path_of(arg::string(filename, "filename")), mode_of(amode),
                         arg::hints(info), io::names_nfs(filename)};
    });
    file->error_handler = null_file().error_handler;
    file->prints_loss = !process_state().has_set_null_file_handler;
    arg::out(fh, "fh") = Handles<File>::publish(*file);
  });
}

int PMPI_File_close(MPI_File* fh) {
  return guarded_null_file(fn::File_close, [&](Call& call) {
    File& file = open_file(call, arg::out(fh, "fh"));
    Handles<File>::withdraw(file);
    *fh = MPI_FILE_NULL;
    file.close();
  });
}

int PMPI_File_delete(const char* filename, MPI_Info info) {
  return guarded_null_file(fn::File_delete, [&](Call& /*call*/) {
    arg::hints(info);
    io::remove_file(io::path_of(arg::string(filename, "filename")));
  });
}

int PMPI_File_set_size(MPI_File fh, MPI_Offset size) {
  return guarded_file(fn::File_set_size, fh, [&](File& file) { file.set_size(size); });
}

int PMPI_File_preallocate(MPI_File fh, MPI_Offset size) {
  return guarded_file(fn::File_preallocate, fh, [&](File& file) { file.preallocate(size); });
}

int PMPI_File_get_size(MPI_File fh, MPI_Offset* size) {
  return answer(fn::File_get_size, fh, size, "size", [](File& file) { return file.size(); });
}

int PMPI_File_get_group(MPI_File fh, MPI_Group* group) {
  return answer(fn::File_get_group, fh, group, "group",
                [](File& file) { return Handles<Group>::publish(file.comm().group()); });
}

int PMPI_File_get_amode(MPI_File fh, int* amode) {
  return answer(fn::File_get_amode, fh, amode, "amode",
                [](File& file) { return file.mode().amode; });
}

int PMPI_File_set_info(MPI_File fh, MPI_Info info) {
  return guarded_file(fn::File_set_info, fh, [&](File& file) { file.set_hints(arg::hints(info)); });
}

int PMPI_File_get_info(MPI_File fh, MPI_Info* info_used) {
  return answer(fn::File_get_info, fh, info_used, "info_used",
                [](File& file) { return publish_hints(file.hints_in_use(), file.comm().group()); });
}

int PMPI_File_set_atomicity(MPI_File fh, int flag) {
  return guarded_file(fn::File_set_atomicity, fh,
                      [&](File& file) { file.set_atomicity(flag != 0); });
}

int PMPI_File_get_atomicity(MPI_File fh, int* flag) {
  return answer(fn::File_get_atomicity, fh, flag, "flag",
                [](File& file) { return file.is_atomic() ? 1 : 0; });
}

int PMPI_File_sync(MPI_File fh) {
  return guarded_file(fn::File_sync, fh, [](File& file) { file.sync(); });
}

int PMPI_File_seek(MPI_File fh, MPI_Offset offset, int whence) {
  return guarded_file(fn::File_seek, fh, [&](File& file) { file.seek(offset, whence_of(whence)); });
}

int PMPI_File_seek_shared(MPI_File fh, MPI_Offset offset, int whence) {
  return guarded_file(fn::File_seek_shared, fh, [&](File& file) {
    file.seek_shared(offset, [&] { return whence_of(whence); });
  });
}

int PMPI_File_get_position(MPI_File fh, MPI_Offset* offset) {
  return answer(fn::File_get_position, fh, offset, "offset",
                [](File& file) { return file.offset(); });
}

int PMPI_File_get_position_shared(MPI_File fh, MPI_Offset* offset) {
  return answer(fn::File_get_position_shared, fh, offset, "offset",
                [](File& file) { return file.shared_offset(); });
}

int PMPI_File_get_byte_offset(MPI_File fh, MPI_Offset offset, MPI_Offset* disp) {
  return answer(fn::File_get_byte_offset, fh, disp, "disp",
                [&](File& file) { return file.view().position_of(file.view().place_of(offset)); });
}

int PMPI_File_create_errhandler(MPI_File_errhandler_function* file_errhandler_fn,
                                MPI_Errhandler* errhandler) {
  return create_error_handler<File>(fn::File_create_errhandler, file_errhandler_fn, errhandler);
}

int PMPI_File_set_errhandler(MPI_File file, MPI_Errhandler errhandler) {
  return with_error_target(fn::File_set_errhandler, file, [&](ErrorTarget& target) {
    target.error_handler = &arg::error_handler<File>(errhandler);
    if (auto* opened = dynamic_cast<File*>(&target)) {
      opened->prints_loss = false;
    } else {
      process_state().has_set_null_file_handler = true;
    }
  });
}

int PMPI_File_get_errhandler(MPI_File file, MPI_Errhandler* errhandler) {
  return with_error_target(fn::File_get_errhandler, file, [&](ErrorTarget& target) {
    MPI_Errhandler& result = arg::out(errhandler, "errhandler");
    result = publish_error_handler(target);
  });
}

int PMPI_File_call_errhandler(MPI_File fh, int errorcode) {
  const MpiFunction& call = fn::File_call_errhandler;
  return with_error_target(call, fh, [&](ErrorTarget& target) {
    raise_error(&target, errorcode,
                text(call.name, ": the program raised error code ", errorcode).c_str());
  });
}

PROFILING_ALIASES(io_file);
